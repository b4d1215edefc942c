package textcall

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
)

// readDialect reports and skips the call at the origin. It returns the call's dialect,
// or nil if the text ends or differs before the arguments start.
func readDialect(c *parse.Cursor) (*dialect, error) {
	err := errNoCall
	all := dialects()
	for i := range all {
		d := &all[i]
		head := d.head.matchAt(c.Window, 0)
		if d.editorsOnly && !toolcall.IsEditor(head.name) {
			continue
		}
		if head.ok {
			head.ok, head.cut = d.argumentsFollow(c.Window, head.end)
		}
		if head.ok {
			return d, d.read(c, head)
		}
		if head.cut && !d.weak {
			err = errCutOff
		}
	}
	return nil, err
}

// argumentsFollow reports whether a call's arguments start at index i, or the input ends where they might.
func (d *dialect) argumentsFollow(w *parse.Window, i int) (ok, cut bool) {
	next := w.At(w.PastSpace(i, maxGap))
	if next == parse.EOF {
		return false, true
	}
	mayBeParameter := next == '<' && d.parameter != nil
	return next == '{' || mayBeParameter || d.stopsAtEnd, false
}

// lastToken returns the text that ends a call, or "" if there is none or d is nil.
func (d *dialect) lastToken() string {
	if d == nil || d.end == nil {
		return ""
	}
	return d.end[len(d.end)-1]
}

func (d *dialect) read(c *parse.Cursor, head match) error {
	input, next, err := d.arguments(c, c.PastSpace(head.end, maxGap))
	if err != nil {
		return err
	}
	length, err := d.callEnd(c, next)
	if err != nil {
		return err
	}
	name := head.name
	if d.tool != "" {
		name = d.tool
	}
	report(c, c.Pos(), name, input)
	c.Skip(length)
	return nil
}

// arguments returns the arguments that start at index i as a tool's input, and the index after them.
func (d *dialect) arguments(c *parse.Cursor, i int) (input string, next int, err error) {
	switch {
	case c.At(i) == '{':
		return jsonAt(c, i)
	case d.parameter != nil:
		return d.parameters(c, i)
	}
	end := index(c.Window, i, d.lastToken())
	if end < 0 && !c.EndedProperly() {
		return "", 0, errCutOff
	}
	if end < 0 {
		end = len(c.Buffered())
	}
	return c.Text(i, end), end, nil
}

// callEnd returns the index after the end of a call whose arguments stop at index i.
func (d *dialect) callEnd(c *parse.Cursor, i int) (int, error) {
	if d.end == nil {
		return i, checkTail(c, i)
	}
	end := d.end.matchAt(c.Window, i)
	switch {
	case end.ok:
		return end.end, nil
	case d.stopsAtEnd:
		return i, checkTail(c, i)
	case end.cut:
		return 0, errCutOff
	}
	return 0, fmt.Errorf("its arguments are followed by neither another one nor %s", d.lastToken())
}

// checkTail checks what follows a call that has no closer. Text there may be the rest of a string
// that a stray quote ended early.
func checkTail(c *parse.Cursor, i int) error {
	next := c.Past(i, " \t")
	if c.At(next) == parse.EOF || c.Is(next, "\r\n<[]{},;`") {
		return nil
	}
	return errors.New("its line goes on after its JSON has ended")
}

// parameters returns the parameters from index i on as a JSON object, and the index after them.
func (d *dialect) parameters(c *parse.Cursor, i int) (input string, next int, err error) {
	var object jx.Encoder
	object.ObjStart()
	for {
		parameter := d.parameter.matchAt(c.Window, i)
		if parameter.cut {
			return "", 0, errCutOff
		}
		if !parameter.ok {
			object.ObjEnd()
			return object.String(), i, nil
		}
		isJSON := strings.Contains(c.Text(i, parameter.end), jsonValue)
		var value string
		value, i, err = d.value(c.Window, parameter)
		if err != nil {
			return "", 0, err
		}
		object.FieldStart(parameter.name)
		if isJSON && jsonscan.Check(value, c.Limits.Depth) == nil {
			object.RawStr(value)
		} else {
			object.Str(value)
		}
	}
}

// value returns a parameter's value, and the index after its closing tag. Values are not
// escaped, so one may hold whole elements of the same name, or mention the tag in a sentence.
func (d *dialect) value(w *parse.Window, parameter match) (value string, next int, err error) {
	element := d.element
	if element == "" {
		element = parameter.name
	}
	closer := "</" + element + ">"
	open := 0 // elements within the value
	passedEnd := false
	for i := w.IndexByte(parameter.end, '<'); i >= 0; i = w.IndexByte(i+1, '<') {
		switch {
		case opensElement(w, i, element):
			open++
		case !w.Has(i, closer):
			passedEnd = passedEnd || w.Has(i, d.lastToken())
		case open > 0:
			open--
		case !textFollows(w, i+len(closer)):
			return d.unframe(w.Text(parameter.end, i)), i + len(closer), nil
		}
	}
	if passedEnd {
		return "", 0, fmt.Errorf("its parameter %s has no %s", parameter.name, closer)
	}
	return "", 0, errCutOff
}

// opensElement reports whether an opening tag of the element stands at index i, first on its line
// or behind another tag.
func opensElement(w *parse.Window, i int, element string) bool {
	if !w.Has(i+1, element) || !w.Is(i+1+len(element), "= >") {
		return false
	}
	before := i - 1
	for w.Is(before, " \t") { // the value's own opening tag stops this
		before--
	}
	end := i
	for end < i+maxLine && w.At(end) != parse.EOF && !w.Is(end, ">\n") {
		end++
	}
	closesItself := w.Has(end-1, "/>")
	return w.Is(before, "\n>") && !closesItself
}

// textFollows reports whether the line goes on at index i with something other than a tag.
func textFollows(w *parse.Window, i int) bool {
	next := w.Past(i, " \t")
	return w.At(next) != parse.EOF && !w.Is(next, "\r\n<")
}

func (d *dialect) unframe(value string) string {
	if !d.framed {
		return value
	}
	newline := "\n"
	if strings.HasPrefix(value, "\r\n") {
		newline = "\r\n"
	}
	return strings.TrimSuffix(strings.TrimPrefix(value, newline), newline)
}
