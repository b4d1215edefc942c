// Package textcall reads tool calls that a model wrote as text, as local models do when no server
// parses them. The tables in dialects.go say how they are spelled; package toolcall says what they mean.
package textcall

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Name is the format's name.
const Name = "text-call"

// Format returns the format "text-call".
func Format() parse.Format {
	return parse.Format{
		Name: Name, Prompt: prompt, Openers: slices.Clone(openers()),
		NewReader: func() parse.BlockReader { return read },
	}
}

var openers = sync.OnceValue(func() []parse.Opener {
	texts := []string{"{"}
	for _, d := range dialects() {
		texts = append(texts, d.head[0])
	}
	for _, w := range wrappers() {
		texts = append(texts, w.open)
	}
	slices.Sort(texts)
	var all []parse.Opener
	for _, text := range slices.Compact(texts) {
		isWord := strings.Contains(letters, text[:1]) // or a reply that ends in "GitHub Action" would count as cut off
		all = append(all, parse.Opener{Text: text, LineStart: isWord})
	}
	for _, text := range strayParameters {
		all = append(all, parse.Opener{Text: text, LineStart: true})
	}
	return append(all, pythonOpeners...)
})

// Why a call cannot be read. Any other error says in words how it is damaged.
var (
	errNoCall = errors.New("it is not in a form that inlay reads")
	errCutOff = errors.New("cut off")
)

func read(c *parse.Cursor) {
	switch {
	case c.InCode():
	case c.At(0) == '{':
		readBare(c)
	case slices.ContainsFunc(strayParameters, func(text string) bool { return c.Has(0, text) }):
		refuseStray(c)
	case refusePython(c):
	case !isInSentence(c):
		readMarked(c)
	}
}

// readMarked reads the call or the wrapper at the origin.
func readMarked(c *parse.Cursor) {
	pos := c.Pos()
	d, err := readDialect(c)
	if !errors.Is(err, errNoCall) {
		if err != nil && (d != nil || !followsSpace(c)) {
			fail(c, pos, err, d.lastToken())
		}
		return
	}
	for _, w := range wrappers() {
		if c.Has(0, w.open) && holdsCall(c, w) {
			c.Skip(len(w.open))
			if err := readWrapped(c, w); err != nil {
				fail(c, pos, err, w.close)
			}
			return
		}
	}
}

// readWrapped reads the calls in a wrapper, and its end.
func readWrapped(c *parse.Cursor, w wrapper) error {
	for calls := 0; ; calls++ {
		if w.close == "" && calls > 0 && !c.Is(c.Past(0, " ;"), "{") {
			return checkTail(c, 0)
		}
		c.Skip(c.Past(0, " \t\r\n;,"))
		end := matchToken(c.Window, 0, w.close)
		switch {
		case w.close != "" && end.ok:
			c.Skip(end.end)
			return nil
		case c.At(0) == parse.EOF && calls > 0 && c.EndedProperly():
			return nil // the closer was the stop token
		case c.At(0) == parse.EOF || end.cut:
			return errCutOff
		}
		if err := readInner(c); err != nil {
			return err
		}
	}
}

// readInner reads one call in a wrapper, or a list of them.
func readInner(c *parse.Cursor) error {
	switch {
	case c.Has(0, "```"):
		c.Skip(c.Past(len("```"), letters)) // some models fence the JSON as well
		return nil
	case c.At(0) == '[':
		c.Skip(1)
		return readList(c, marked)
	case c.At(0) == '{':
		return readObject(c, marked)
	}
	_, err := readDialect(c)
	return err
}

// report hands a call to the table of tools. Like a call that a provider parsed, each is a turn of its own.
func report(c *parse.Cursor, pos change.Pos, name, input string) {
	result := toolcall.Decode(toolcall.Call{Name: name, Input: input, Recorded: c.Recorded}, c.Limits)
	switch {
	case result.Proposal != nil:
		c.Propose(pos, *result.Proposal)
		return
	case result.Problem == nil:
		for _, edit := range result.Changes {
			edit.Standalone = len(result.Changes) == 1
			c.Emit(pos, edit)
		}
	case result.Problem.Code == change.TooLarge:
		c.Abort(pos, result.Problem)
	default:
		c.Refuse(pos, result.Problem.Path, result.Problem)
	}
	c.EndTurn()
}

// fail refuses the call at the origin. It skips to closer, or else all the rest,
// so that nothing in the call is read as another edit.
func fail(c *parse.Cursor, pos change.Pos, err error, closer string) {
	switch {
	case errors.Is(err, jsonscan.ErrTooDeep):
		c.Abort(pos, c.Limits.TooDeep())
		return
	case errors.Is(err, errCutOff):
		skipRest(c)
		c.CutOff(pos, "", "a tool call")
		return
	}
	if length, ok := sketchLength(c, closer); ok {
		c.Skip(length)
		return
	}
	if closer == "" || !skipTo(c, closer) {
		skipRest(c)
	}
	refuse(c, pos, err)
}

func refuse(c *parse.Cursor, pos change.Pos, why error) {
	c.Refuse(pos, "", change.Problemf(change.Malformed,
		"this tool call cannot be read: %v; give it again, or use another format", why))
}

// skipTo moves the origin to text, and reports whether that was found.
func skipTo(c *parse.Cursor, text string) bool {
	i := index(c.Window, 0, text)
	c.Skip(max(i, 0))
	return i >= 0
}

func skipRest(c *parse.Cursor) {
	for c.At(0) != parse.EOF {
		c.Skip(len(c.Buffered()))
	}
}

// refuseStray refuses a parameter that belongs to no call, if it is one of an edit.
func refuseStray(c *parse.Cursor) {
	_, startsLine := c.Indent()
	line := string(c.Head(0, maxLine))
	tag, _, _ := strings.Cut(line, "</")
	if startsLine && !c.InFence() && toolcall.MentionsEdit(tag) {
		pos := c.Pos()
		skipRest(c)
		refuse(c, pos, errors.New("this parameter stands outside a call"))
	}
}
