package adapters

import (
	"io"
	"strconv"

	"github.com/inlay/inlay/adapters/internal/ir"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// An input is one stream or file being read. Its parts are joined in this order:
//
//	unwrap.Reader -> eventQueue -> scanner or toolcall -> out -> filter -> turnFilter -> the caller
type input struct {
	opts       Options
	source     string
	queue      eventQueue
	scanner    *parse.Scanner
	out        *parse.Output
	current    queuedEvent // the call being read, or the first piece of the message being read
	folders    folders
	aiderReply *aiderReply // the one being read, or nil
	edits      int         // how many changes the formats have found
	runs       int         // how many the envelope has started
}

func newInput(source string, opts Options, yield func(change.Event) bool) *input {
	if opts.Formats == nil {
		opts.Formats, _ = Select() // fails only on a name
	}
	onlyIR := len(opts.Formats) == 1 && opts.Formats[0].Name == string(envelope.IR)
	if onlyIR && opts.Input == "" {
		opts.Input = envelope.IR
	}
	if opts.Turns != (Turns{}) {
		turns := &turnFilter{want: opts.Turns, yield: yield}
		yield = turns.add
	}
	in := &input{opts: opts, source: source, folders: folders{stripPrefix: opts.StripPrefix}}
	in.out = parse.NewOutput(source, opts.Options, func(e change.Event) bool { return yield(in.filter(e)) })
	return in
}

func (in *input) read(r io.Reader) {
	var echo io.Writer
	if in.opts.Text != nil {
		echo = errorIgnoringWriter{in.opts.Text}
	}
	reader := unwrap.Open(r, unwrap.Options{
		Kind:       in.opts.Input,
		Limits:     in.opts.Limits,
		Edits:      editsFor(in.opts.Formats),
		SkipBinary: in.opts.SkipBinary,
		Echo:       echo,
		FileTexts:  in.opts.FileTexts,
	})
	defer reader.Release()
	if in.opts.OnKind != nil {
		in.opts.OnKind(reader.Kind)
	}
	if in.opts.Effects && reader.Kind == envelope.Plain {
		in.out.Close()
		return
	}
	formats := formatsFor(reader.Kind, in.opts.Formats)
	if reader.Kind == envelope.Plain && in.opts.Input == "" {
		formats = append([]parse.Format{reader.Embedded(func() int { return in.edits })}, formats...)
	}
	in.scanner = parse.NewScanner(formats, in.out)
	defer in.scanner.Release()
	if text := reader.Plain(); text != nil {
		in.readPlain(text)
	} else {
		in.queue = eventQueue{reader: reader, results: reader.Results(), text: in.opts.Text, effects: in.opts.Effects}
		in.readEnvelope()
	}
	in.out.Close()
}

func (in *input) readPlain(text io.Reader) {
	if pos, err := in.scanner.Scan(text); err != nil {
		in.out.Refuse(pos, "", unwrap.ReadFailed(err))
	}
}

// An errorIgnoringWriter keeps a failed write, as to a closed pipe, from ending the run.
type errorIgnoringWriter struct{ io.Writer }

func (w errorIgnoringWriter) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}

func (in *input) readEnvelope() {
	irLines := ir.Reader{Out: in.out}
	for !in.out.Stopped() {
		next, ok := in.queue.peek()
		if !ok {
			break
		}
		in.current = *next
		in.out.Recorded = next.isRecorded()
		in.out.Commentary = next.usesTools
		in.out.SetProvenance(next.Provenance)
		if next.Outcome != nil {
			in.scanAiderReply(next.Outcome)
			continue
		}
		if next.Type == unwrap.Text {
			// The scanner pops this piece and the rest of the message. A message has no read errors.
			_, _ = in.scanner.Scan(&messageReader{queue: &in.queue})
			continue
		}
		in.queue.pop()
		switch e := &in.current; e.Type {
		case unwrap.MessageEnd:
			in.out.EndTurn()
		case unwrap.Call:
			in.readCall(e)
			in.reportEffects(e)
			in.out.EndTurn()
		case unwrap.FileEdits:
			in.readFileEdits(e)
			if in.queue.results == unwrap.AlwaysRecorded { // else they belong to a message
				in.out.EndTurn()
			}
		case unwrap.FileTexts:
			in.reportTexts(e, change.BeforeEdit)
			in.reportTexts(e, change.WhenRead)
			in.reportTexts(e, change.AfterEdit)
			in.reportEffects(e)
		case unwrap.Folder:
			in.folders.enter(e.Text)
			if e.Workspace {
				in.folders.followMove()
			}
		case unwrap.RunStart:
			in.startRun(e.Text)
		case unwrap.RunEnd:
			in.out.EndRun()
			in.out.Source = in.source
		case unwrap.IRLine:
			irLines.Line(e.Pos, e.Text)
		case unwrap.Problem:
			in.refuse(e.Pos, e.Problem)
		}
	}
	in.current = queuedEvent{}
	in.out.SetProvenance(change.Provenance{})
	irLines.Close()
}

func (in *input) refuse(pos change.Pos, problem *change.Problem) {
	if problem.Code == change.TooLarge {
		in.out.Abort(pos, problem)
		return
	}
	in.out.Refuse(pos, "", problem)
}

// startRun names a run after its conversation's id. Without one, the runs after the first are numbered.
func (in *input) startRun(id string) {
	in.runs++
	in.folders = folders{stripPrefix: in.opts.StripPrefix}
	if id == "" && in.runs > 1 {
		id = strconv.Itoa(in.runs)
	}
	if id != "" {
		in.out.StartRun(in.source + "#" + printable(id))
	}
}

func (in *input) readCall(e *queuedEvent) {
	skip := func(why string) {
		in.out.Note(e.Pos, change.Note{Code: change.Skipped, Message: "left out a call of " + e.Call.Name + " that " + why})
	}
	switch e.status {
	case callFailed:
		skip("failed or was denied")
	case callUnanswered:
		skip("has no result")
	default:
		in.reportTexts(e, change.BeforeEdit)
		in.reportTexts(e, change.WhenRead)
		call := e.toolCall()
		call.EditsOnly = in.opts.Effects
		call.Folder = in.folders.current
		toolcall.Read(in.out, e.Pos, call)
		in.reportTexts(e, change.AfterEdit)
	}
}
