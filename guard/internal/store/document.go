package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
)

const (
	// FormatVersion numbers the stored format. What users have stored must open in
	// every later release.
	FormatVersion = 3
	// checksumVersion is the first format whose documents have a checksum.
	checksumVersion = 3

	checksumKey = `,"checksum":`
)

// A Document is the content of one of the store's JSON files. It embeds a [Header].
type Document interface{ format() int }

// A Header starts every document.
type Header struct {
	Version int `json:"version"`
}

func (h Header) format() int { return h.Version }

// Encode returns a document as one line of JSON that ends with its checksum.
func Encode(d Document) string {
	data, _ := json.Marshal(d) // plain data always marshals
	return withChecksum(bytes.TrimSuffix(data, []byte("}"))) + "\n"
}

// withChecksum closes an unclosed JSON object with a last member, the checksum of all before it.
func withChecksum(body []byte) string {
	return fmt.Sprintf(`%s%s"%08x"}`, body, checksumKey, crc32.ChecksumIEEE(body))
}

// Load reads a document, and returns an error if it is not as it was written.
func (s *Store) Load(name string, into Document) error {
	data, err := s.Root.ReadFile(name)
	if err != nil {
		return err
	}
	decodeErr := json.Unmarshal(data, into)
	// A newer format may well fail to decode, and is the better explanation.
	if err := s.CheckFormat(name, into); err != nil {
		return err
	}
	if decodeErr != nil {
		return decodeErr
	}
	end := bytes.LastIndex(data, []byte(checksumKey))
	if end < 0 && into.format() < checksumVersion {
		return checkKeys(data, into)
	}
	if end < 0 || withChecksum(data[:end]) != string(bytes.TrimSpace(data)) {
		return errors.New("its checksum is wrong")
	}
	return nil
}

// checkKeys finds damage in a document that has no checksum. The decoder passes
// over unknown and missing keys, so d is encoded again and compared with data.
func checkKeys(data []byte, d Document) error {
	again, _ := json.Marshal(d)
	var written, understood any
	if err := errors.Join(json.Unmarshal(data, &written), json.Unmarshal(again, &understood)); err != nil {
		return err
	}
	if d.format() < 1 || !reflect.DeepEqual(written, understood) {
		return errors.New("it has a key or a value that inlay does not write")
	}
	return nil
}

// ErrTooNew is in the error of a document that a later release has written.
var ErrTooNew = errors.New("upgrade inlay")

// CheckFormat returns an error if d, which was read from name, is in a later format than this one.
func (s *Store) CheckFormat(name string, d Document) error {
	if d.format() <= FormatVersion {
		return nil
	}
	return fmt.Errorf("%s is in format %d, and this inlay reads up to %d; "+
		"%w, or move the file away if no newer one wrote it",
		s.Path(name), d.format(), FormatVersion, ErrTooNew)
}
