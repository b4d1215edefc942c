package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
)

const (
	// formatVersion numbers the stored format, which docs/store.md describes. What
	// users have stored must open in every later release.
	formatVersion = 3
	// checksumVersion is the first format whose documents have a checksum.
	checksumVersion = 3

	checksumKey = `,"checksum":`
)

// A document is a JSON file of the store.
type document interface{ format() int }

type stored struct {
	Version int `json:"version"`
}

func (s stored) format() int { return s.Version }

// encode returns a document as one line.
func encode(d document) string {
	data, _ := json.Marshal(d) // plain data always marshals
	return seal(bytes.TrimSuffix(data, []byte("}"))) + "\n"
}

// seal ends an unclosed JSON object with a last member, the checksum of all before it.
func seal(body []byte) string {
	return fmt.Sprintf(`%s%s"%08x"}`, body, checksumKey, crc32.ChecksumIEEE(body))
}

// load reads a document, and returns an error if it is not as it was written.
func (s *store) load(name string, into document) error {
	data, err := s.Root.ReadFile(name)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if newer := s.tooNew(name, into); newer != nil {
		return newer
	}
	if err != nil {
		return err
	}
	end := bytes.LastIndex(data, []byte(checksumKey))
	if end < 0 && into.format() < checksumVersion {
		return checkKeys(data, into)
	}
	if end < 0 || seal(data[:end]) != string(bytes.TrimSpace(data)) {
		return errors.New("its checksum is wrong")
	}
	return nil
}

// checkKeys returns an error unless d, which was decoded from data, says just what
// data does. By itself the decoder passes over a key that is unknown or missing.
func checkKeys(data []byte, d document) error {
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

var errTooNew = errors.New("upgrade inlay")

func (s *store) tooNew(name string, d document) error {
	if d.format() <= formatVersion {
		return nil
	}
	return fmt.Errorf("%s is in format %d, and this inlay reads up to %d; "+
		"%w, or move the file away if no newer one wrote it",
		s.g.storePath(name), d.format(), formatVersion, errTooNew)
}
