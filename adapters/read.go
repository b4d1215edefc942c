package adapters

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strconv"
	"sync"

	"github.com/inlay/inlay/adapters/internal/unwrap"

	"github.com/inlay/inlay/adapters/internal/ir"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// Options say how an input is read. The zero value detects everything.
type Options struct {
	parse.Options
	// Formats are the edit formats to look for; see [Select].
	Formats []parse.Format
	// Input is the kind of stream or transcript.
	Input envelope.Kind
	Turns Turns
	// StripPrefix makes the paths under this folder relative.
	StripPrefix string
	// SkipBinary makes an input that is not text an empty one, of kind [envelope.Binary].
	SkipBinary bool
	// Text receives the model's text as it is decoded. Its errors are ignored.
	Text io.Writer
	// OnKind is told what kind the input is, before the first event.
	OnKind func(envelope.Kind)
}

// Read returns the events of r, each as soon as the bytes that decide it have
// arrived. Every run ends with an End event, and there is at least one run. An
// error from r is reported as a truncated input.
func Read(source string, r io.Reader, opts Options) iter.Seq[change.Event] {
	return func(yield func(change.Event) bool) {
		if opts.Formats == nil {
			opts.Formats, _ = Select() // fails only on a name
		}
		if opts.Turns != (Turns{}) {
			yield = (&turnFilter{want: opts.Turns, yield: yield}).take
		}
		in := input{Options: opts, source: source, yield: yield}
		in.out = parse.NewOutput(source, opts.Options, in.admit)
		in.read(r)
	}
}

// An input is one stream or file being read.
type input struct {
	Options
	source  string
	yield   func(change.Event) bool
	out     *parse.Output
	scanner *parse.Scanner
	ledger  ledger
	current entry // the message or call being read
	folders folders
	runs    int
}

func (in *input) read(r io.Reader) {
	if len(in.Formats) == 1 && in.Formats[0].Name == string(envelope.IR) {
		in.Input = cmp.Or(in.Input, envelope.IR)
	}
	e := unwrap.Open(r, unwrap.Options{Kind: in.Input, Limits: in.Limits, OwnsKey: ownsKey, SkipBinary: in.SkipBinary})
	defer e.Release()
	if in.OnKind != nil {
		in.OnKind(e.Kind)
	}
	formats := in.Formats
	if e.Kind == envelope.Aider {
		formats = []parse.Format{searchreplace.Format()}
	}
	in.scanner = parse.NewScanner(formats, in.out)
	defer in.scanner.Release()
	if text := e.Plain(); text != nil {
		if in.Text != nil {
			text = io.TeeReader(text, careless{in.Text})
		}
		if pos, err := in.scanner.Scan(text); err != nil {
			in.out.Refuse(pos, "", unwrap.ReadFailed(err))
		}
	} else {
		in.ledger = ledger{envelope: e, text: in.Text}
		in.unwrap()
	}
	in.out.Close()
}

var allFormats = sync.OnceValue(Formats)

func ownsKey(key string) bool {
	return slices.ContainsFunc(allFormats(), func(f parse.Format) bool { return f.OwnsKey != nil && f.OwnsKey(key) })
}

// careless keeps a reader of the copy who has left from ending the run.
type careless struct{ io.Writer }

func (c careless) Write(p []byte) (int, error) {
	_, _ = c.Writer.Write(p)
	return len(p), nil
}

func (in *input) unwrap() {
	out, lines := in.out, ir.Reader{Out: in.out}
	for !out.Stopped() {
		next, ok := in.ledger.peek()
		if !ok {
			break
		}
		in.current = *next
		out.Recorded = next.recorded()
		if next.Type == unwrap.Text {
			_, _ = in.scanner.Scan(&messageText{ledger: &in.ledger}) // a message has no read errors
			continue
		}
		in.ledger.pop()
		switch e := &in.current; e.Type {
		case unwrap.MessageEnd:
			out.EndTurn()
		case unwrap.Call:
			in.call(e)
		case unwrap.Folder:
			in.folders.enter(e.Text)
		case unwrap.RunStart:
			in.startRun(e.Text)
		case unwrap.RunEnd:
			out.EndRun()
			out.Source = in.source
		case unwrap.Record:
			lines.Line(e.Pos, e.Text)
		case unwrap.Trouble:
			if e.Problem.Code == change.TooLarge {
				out.Abort(e.Pos, e.Problem)
			}
			out.Refuse(e.Pos, "", e.Problem)
		}
	}
	in.current = entry{}
	lines.Close()
}

func (in *input) startRun(id string) {
	if in.runs++; id == "" && in.runs > 1 {
		id = strconv.Itoa(in.runs)
	}
	if in.folders = (folders{}); id != "" {
		in.out.StartRun(in.source + "#" + printable(id))
	}
}

func (in *input) call(e *entry) {
	if why := e.notRun(); why != "" {
		in.out.Note(e.Pos, change.Note{Code: change.Skipped, Message: "left out a call of " + e.Name + " that " + why})
	} else {
		toolcall.Read(in.out, toolcall.Call{Pos: e.Pos, Name: e.Name, Input: e.Text, Before: e.Before})
	}
	in.out.EndTurn()
}

// messageText is the text of one message, for the scanner.
type messageText struct {
	ledger   *ledger
	rest     string
	pos      change.Pos
	verbatim bool
	ended    bool // what follows the text is no trouble
}

func (m *messageText) Read(p []byte) (int, error) {
	if m.rest == "" {
		next, ok := m.ledger.peek()
		if !ok || next.Type != unwrap.Text {
			m.ended = ok && next.Type != unwrap.Trouble
			return 0, io.EOF
		}
		m.rest, m.pos, m.verbatim = next.Text, next.Pos, next.Verbatim
		m.ledger.pop()
	} else {
		m.pos = change.Pos{} // the same piece goes on
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

func (m *messageText) Origin() (change.Pos, bool) { return m.pos, m.verbatim }

// EndedProperly is false for a transcript in plain text, which may stop anywhere as raw text may.
func (m *messageText) EndedProperly() bool { return m.ended && !m.verbatim }
