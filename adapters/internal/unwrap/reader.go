// Package unwrap turns provider streams and saved transcripts into neutral
// events: the assistant's text, its tool calls, their results and the working
// folder. Reasoning, and what anyone but the assistant said, never come out.
//
// [Open] detects the kind of an input, by the table in kinds.go. For a JSON kind,
// a recordReader cuts the input into records and hands each to the kind's decoder,
// which emits events. A text kind reads its lines itself.
//
// The package knows no edit format and no tool. The few things that it has to ask
// about them come in as [Edits].
package unwrap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// Options say how an input is opened.
type Options struct {
	Kind   envelope.Kind // one of [envelope.Kinds], or "" to detect it
	Limits parse.Limits
	Edits  Edits
	// SkipBinary makes an input that is not text one of kind [envelope.Binary], which has no events.
	// It waits for the first 8,000 bytes.
	SkipBinary bool
	// Echo, if set, gets a copy of the input that is read as plain text, as it arrives. That includes
	// a preamble, which is plain text until an envelope follows it. It must not fail.
	Echo io.Writer
	// FileTexts asks for the whole texts of files that a transcript records.
	FileTexts bool
}

// Edits answers a Reader's questions about edit formats and tools. Every field must be set.
type Edits struct {
	// OwnsKey reports whether a JSON object with this first key is an edit, and so the model's text.
	OwnsKey func(key string) bool
	// StartsCall reports whether the JSON object at index i is a tool call, and so the model's text.
	StartsCall func(w *parse.Window, i int) bool
	// IsIR reports whether a record is a line of the IR.
	IsIR func(record gjson.Result) bool
	// InText reports whether a text holds an edit, readable or not.
	InText func(text string) bool
	// OpensBlock reports whether an edit block may start at index i.
	OpensBlock func(w *parse.Window, i int) bool
	// HoldsPatch reports whether a call, given as JSON, holds a patch or a diff.
	HoldsPatch func(call string) bool
	// BuiltInCall returns the tool and input of a Responses item that calls one of the API's own tools.
	BuiltInCall func(item gjson.Result) (name, input string, ok bool)
	// BlockMarker reports whether a line of an aider history opens or closes an edit block.
	BlockMarker func(line string) (opens, closes bool)
}

// A Reader unwraps one input.
type Reader struct {
	Options
	buffered *bufio.Reader
	w        *parse.Buffer
	source   source     // nil once there is nothing more to read
	pos      change.Pos // of the record or line being read
	queue    []Event    // queue[head:] has been emitted, and Next has not yet returned it
	head     int

	// provenance is given to each text and call as it is emitted. A decoder keeps its Time,
	// Model and Session up to date; the CallID comes from the call.
	provenance change.Provenance
	// printed is given to each text as [Event.Printed].
	printed bool

	echoed      int           // how many of the first bytes have gone to Echo
	detected    knownRecord   // the record that showed the kind
	row         kindRow       // of a JSON input, once its kind is known
	lastForeign envelope.Kind // of the latest record that was of another kind than the input
	lastUnknown string        // what refuseUnknown last refused in this message
}

// A source reads an input a little at a time, and emits events to its Reader.
type source interface {
	// step reads one record or line. It reports whether there may be more.
	step() bool
}

// bufferPool keeps the read buffers of released Readers, since a batch opens thousands of inputs.
var bufferPool = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

// Open finds out the kind of an input, reading no further than that takes.
// The input may be compressed with gzip, and may start with a byte-order mark.
func Open(input io.Reader, opts Options) *Reader {
	opts.Limits = opts.Limits.OrDefault()
	buffered := bufferPool.Get().(*bufio.Reader)
	buffered.Reset(input)
	text := asText(buffered)
	r := &Reader{Options: opts, buffered: buffered, w: parse.NewBuffer(text, opts.Limits.Block)}
	if opts.SkipBinary && r.isBinary() {
		r.Kind = envelope.Binary
		return r
	}
	r.start()
	return r
}

// Release ends the use of r, so that another Reader may have its memory.
func (r *Reader) Release() {
	if r.buffered == nil {
		return
	}
	r.buffered.Reset(nil)
	bufferPool.Put(r.buffered)
	r.w.Release()
	*r = Reader{}
}

// Plain returns the text of an input that has no envelope, or nil. Such an
// input has no events.
func (r *Reader) Plain() io.Reader {
	if r.Kind != envelope.Plain {
		return nil
	}
	if r.Echo == nil {
		return r.w
	}
	return io.MultiReader(io.LimitReader(r.w, int64(r.echoed)), io.TeeReader(r.w, r.Echo))
}

// Results says whether this kind of input records what became of its calls and edits.
func (r *Reader) Results() Results { return rowOf(r.Kind).results }

// Next returns the next event, waiting for no more input than it needs.
func (r *Reader) Next() (Event, bool) {
	for r.head == len(r.queue) {
		if r.source == nil {
			return Event{}, false
		}
		clear(r.queue)
		r.queue = r.queue[:0]
		r.head = 0
		r.readOn()
	}
	r.head++
	return r.queue[r.head-1], true
}

func (r *Reader) readOn() {
	if !r.source.step() {
		r.source = nil
	}
}

func (r *Reader) atEnd(i int) bool { return r.w.At(i) == parse.EOF }

// isBinary looks for a NUL near the start, as git does.
func (r *Reader) isBinary() bool {
	n := min(8000, r.Limits.Block)
	r.w.At(n - 1) // waits for n bytes
	start := r.w.Buffered()
	return bytes.IndexByte(start[:min(n, len(start))], 0) >= 0
}

// gzipStart is the first byte of a gzip file. It is a control character, so no text starts with it.
const gzipStart = 0x1f

// asText undoes compression, and the encoding that a byte-order mark names.
func asText(buffered *bufio.Reader) io.Reader {
	first, err := buffered.Peek(1)
	if err != nil {
		return errorReader{err}
	}
	if first[0] >= utf8.RuneSelf { // every byte-order mark starts so
		return withoutBOM(buffered)
	}
	if first[0] != gzipStart {
		return buffered
	}
	plain, err := gzip.NewReader(buffered)
	if err != nil {
		return errorReader{err}
	}
	return withoutBOM(plain)
}

func withoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// An errorReader fails at its first read.
type errorReader struct{ err error }

func (e errorReader) Read([]byte) (int, error) { return 0, e.err }
