// Package unwrap turns provider streams and saved transcripts into neutral
// events: the assistant's text, its tool calls, their results and the working
// folder. It knows no edit format. Reasoning, and what anyone but the assistant
// said, never come out.
package unwrap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"sync"

	"github.com/inlay/inlay/parse/envelope"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Type says what an event is.
type Type int

// The types of events.
const (
	Text       Type = iota // a piece of the assistant's message
	MessageEnd             // the message is over
	Call                   // a complete tool call
	Result                 // what became of the call with this ID
	Verdict                // the user's side answered; if Judged, Done lists the files that its tool edited
	Folder                 // Text is the working folder from here on
	RunStart               // a conversation of its own begins, and Text is its id
	RunEnd                 // it ends
	Record                 // Text is a line of the envelope.IR
	Trouble                // the envelope is cut off, broken, or holds an error
)

// An Event is one thing found in an envelope. Its type says which fields are set.
type Event struct {
	Type Type
	Pos  change.Pos
	// Text is also a Call's input: its arguments as JSON, or raw text.
	Text     string
	Verbatim bool // Text stands in the input as it is

	ID, Name string // of a Call; a Result has the ID
	Failed   bool   // the call failed or was denied
	// Before is the file's text before the call, where a Result records it, or nil.
	// It is borrowed until the next call of [Reader.Next].
	Before []byte

	Judged  bool
	Done    []string
	Problem *change.Problem
}

// Options say how an input is opened.
type Options struct {
	Kind   envelope.Kind // detected if ""
	Limits parse.Limits
	// OwnsKey reports whether a JSON object with this first key is an edit, and so text.
	OwnsKey func(key string) bool
	// SkipBinary makes an input that is not text one of kind [Binary]. It waits for the first 8,000 bytes.
	SkipBinary bool
}

// A Reader unwraps one input.
type Reader struct {
	Options
	buffered *bufio.Reader
	w        *parse.Buffer
	step     func() bool // reads on, and reports false at the end
	pos      change.Pos  // of the record being read
	queue    []Event
	head     int

	// What the record being read has done: its pieces, other events, and calls begun or ended.
	effects int
	latest  piece
}

// Open finds out what kind of input r is, reading no further than that takes.
// The input may be compressed with gzip, and may start with a byte-order mark.
func Open(r io.Reader, opts Options) *Reader {
	opts.Limits = opts.Limits.OrDefault()
	buffered, ok := spareReaders.Get().(*bufio.Reader)
	if !ok {
		buffered = bufio.NewReaderSize(nil, 64<<10)
	}
	buffered.Reset(r)
	text := transform.NewReader(decompress(buffered), unicode.BOMOverride(transform.Nop))
	e := &Reader{Options: opts, buffered: buffered, w: parse.NewBuffer(text, opts.Limits.Block)}
	if opts.SkipBinary && e.isBinary() {
		e.Kind = envelope.Binary
		return e
	}
	e.start()
	return e
}

var spareReaders sync.Pool

// Release ends the use of e, so that another Reader may have its memory.
func (e *Reader) Release() {
	if e.buffered == nil {
		return
	}
	e.buffered.Reset(nil)
	spareReaders.Put(e.buffered)
	e.w.Release()
	*e = Reader{}
}

// isBinary tells as git does: by a NUL near the start.
func (e *Reader) isBinary() bool {
	n := min(8000, e.Limits.Block)
	e.w.At(n - 1)
	start := e.w.Buffered()
	return bytes.IndexByte(start[:min(n, len(start))], 0) >= 0
}

func decompress(buffered *bufio.Reader) io.Reader {
	switch first, err := buffered.Peek(1); {
	case err != nil:
		return failedReader{err}
	case first[0] != 0x1f: // gzip's first byte starts no text
		return buffered
	}
	plain, err := gzip.NewReader(buffered)
	if err != nil {
		return failedReader{err}
	}
	return plain
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// Plain returns the text of an input that has no envelope, or nil. Such an
// input has no events.
func (e *Reader) Plain() io.Reader {
	if e.Kind != envelope.Plain {
		return nil
	}
	return e.w
}

// Next returns the next event, waiting for no more input than it needs.
func (e *Reader) Next() (Event, bool) {
	for e.head == len(e.queue) {
		if e.step == nil {
			return Event{}, false
		}
		clear(e.queue)
		e.queue, e.head = e.queue[:0], 0
		if !e.step() {
			e.step = nil
		}
	}
	e.head++
	return e.queue[e.head-1], true
}

// ReadFailed returns the problem of an input that could not be read to its end.
func ReadFailed(err error) *change.Problem {
	return change.Problemf(change.Truncated, "the input cannot be read to its end (%v); get a whole copy of it", err)
}

func (e *Reader) emit(event Event) {
	if event.Pos == (change.Pos{}) {
		event.Pos = e.pos
	}
	e.queue = append(e.queue, event)
	e.effects++
}

func (e *Reader) text(text string) {
	if text != "" {
		e.emit(Event{Type: Text, Text: text})
	}
}

func (e *Reader) endMessage() { e.emit(Event{Type: MessageEnd}) }

func (e *Reader) trouble(p *change.Problem) { e.emit(Event{Type: Trouble, Problem: p}) }

func (e *Reader) cut(reason string) {
	e.trouble(change.Problemf(change.Truncated,
		"the provider stopped the reply early (%s); if that is a token limit, raise it, and ask again", reason))
}

func (e *Reader) dropped() {
	e.trouble(change.Problemf(change.Truncated, "the stream ends without its final event, so the connection was dropped; ask again"))
}

func (e *Reader) providerError(message string) {
	e.trouble(change.Problemf(change.ProviderError, "the provider says: %s; deal with that, and ask again", message))
}
