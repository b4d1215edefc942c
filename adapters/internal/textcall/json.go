package textcall

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
)

// fenceEnd bounds a damaged call in a code fence. It is left for the scanner, which follows fences.
const fenceEnd = "\n```"

var errNotJSON = errors.New("it is not valid JSON")

// jsonAt returns the JSON object that starts at index i, and the index after it.
func jsonAt(c *parse.Cursor, i int) (text string, next int, err error) {
	framer := jsonscan.Framer{MaxDepth: c.Limits.Depth}
	next = i
	for done := false; !done; {
		if c.At(next) == parse.EOF {
			return "", 0, errCutOff
		}
		var n int
		n, done, err = jsonscan.Feed(&framer, c.Buffered()[next:])
		if errors.Is(err, jsonscan.ErrTooDeep) {
			return "", 0, err
		}
		if err != nil {
			return "", 0, errNotJSON
		}
		next += n
	}
	text = c.Text(i, next)
	if !gjson.Valid(text) {
		return "", 0, errNotJSON
	}
	return text, next, nil
}

// A setting is where a JSON object stands.
type setting int

const (
	alone  setting = iota
	inList         // in an array that starts with a call
	marked         // behind a marker, which says that it is a call
)

// readBare reads a call, or a list of calls, that is JSON with no marker around it.
func readBare(c *parse.Cursor) {
	if !StartsCall(c.Window, 0) || isInSentence(c) || isShown(c) {
		return
	}
	pos := c.Pos()
	var err error
	if strings.HasSuffix(strings.TrimSpace(string(c.Before())), "[") {
		err = readList(c, inList)
	} else {
		err = readObject(c, alone)
	}
	if err == nil {
		return
	}
	closer := ""
	if c.InFence() {
		closer = fenceEnd
	}
	fail(c, pos, err, closer)
}

// readList reads the calls of a JSON array whose bracket has been passed.
func readList(c *parse.Cursor, where setting) error {
	for {
		c.Skip(c.Past(0, " \t\r\n,"))
		switch c.At(0) {
		case parse.EOF:
			return errCutOff
		case ']':
			c.Skip(1)
			return nil
		case '{':
			if err := readObject(c, where); err != nil {
				return err
			}
		default:
			return errNoCall
		}
	}
}

// readObject reports and skips the JSON object at the origin. Unless a marker says that
// it is a call, it may turn out to be mere data.
func readObject(c *parse.Cursor, where setting) error {
	text, length, err := jsonAt(c, 0)
	if err != nil {
		return err
	}
	call, err := splitCall(gjson.Parse(text))
	switch {
	case err != nil:
		return err
	case call.isData && where != marked:
		c.Skip(length)
		return nil
	case call.name == "" && (where != alone || isEdit(c, call.input)):
		return errors.New("it names no tool")
	case where == alone:
		if err := checkTail(c, length); err != nil {
			return err
		}
	}
	if call.name != "" {
		report(c, c.Pos(), call.name, call.input)
	}
	c.Skip(length)
	return nil
}

func isEdit(c *parse.Cursor, input string) bool {
	return toolcall.Decode(toolcall.Call{Input: input}, c.Limits).Proposal == nil
}

// A jsonCall is a call that is written as one JSON object.
type jsonCall struct {
	name, input string
	isData      bool // the object defines a tool, or its arguments are a list
}

// splitCall finds an object's name and arguments. Any other member joins the arguments,
// where the table of tools judges it.
func splitCall(object gjson.Result) (jsonCall, error) {
	if inner := object.Get("function"); inner.IsObject() { // as in OpenAI's API
		object = inner
	}
	var call jsonCall
	var arguments gjson.Result
	var others []string
	for key, value := range object.All() {
		switch {
		case slices.Contains(nameKeys, key.Str) && call.name == "":
			call.name = value.Str
		case key.Str == "action" && call.name == "" && object.Get(actionInput).Exists():
			call.name = value.Str
		case slices.Contains(argumentsKeys, key.Str) && !arguments.Exists():
			arguments = value
		case !slices.Contains(idleKeys, key.Str):
			others = append(others, key.Raw+":"+value.Raw)
		}
	}
	isSchema := arguments.Get("type").Str == "object" || arguments.Get("properties").IsObject()
	call.isData = isSchema || arguments.IsArray()
	call.input = strings.TrimSpace(jsonscan.Text(arguments))
	if len(others) == 0 || call.isData {
		return call, nil
	}
	if call.input != "" && !strings.HasPrefix(call.input, "{") {
		return call, errors.New("it has other members beside arguments that are not an object")
	}
	given := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(call.input, "{"), "}"))
	if given != "" {
		others = append(others, given)
	}
	call.input = "{" + strings.Join(others, ",") + "}"
	return call, nil
}

// maxLeadingMembers is how many members may stand before a call's arguments.
const maxLeadingMembers = 6

// StartsCall reports whether the JSON object at index i starts as a call does: with a few
// short members, such as its name, and then its arguments. It looks ahead only so far.
func StartsCall(w *parse.Window, i int) bool {
	named := false
	for n := range maxLeadingMembers {
		i = w.PastSpace(i+1, maxGap)
		if !w.Is(i, quotes) {
			return false
		}
		key := pattern{"NAME", ":"}.matchAt(w, i)
		if !key.ok {
			return false
		}
		i = w.PastSpace(key.end, maxGap)
		opensObject := w.At(i) == '{' || w.Has(i, `"{`)
		switch {
		case key.name == "function" && w.At(i) == '{':
			continue
		case slices.Contains(oldTextKeys, key.name):
			return true
		case key.name == "arguments" || key.name == actionInput:
			return opensObject || named
		case slices.Contains(argumentsKeys, key.name):
			return opensObject && (named || n == 0)
		case key.name == "tool" || key.name == "tool_name": // its arguments may stand right beside it
			if toolcall.IsEditor(matchToken(w, i, "NAME").name) {
				return true
			}
		}
		named = named || slices.Contains(nameKeys, key.name)
		i = w.PastSpace(scalarEnd(w, i), maxGap)
		if w.At(i) != ',' {
			return false
		}
	}
	return false
}

// scalarEnd returns the index after the short string, number or word at index i.
func scalarEnd(w *parse.Window, i int) int {
	if !w.Is(i, quotes) {
		return wordEnd(w, i)
	}
	for end := i + 1; end < i+maxLine; end++ {
		switch w.At(end) {
		case '\\':
			end++
		case w.At(i):
			return end + 1
		case '\n', parse.EOF:
			return i
		}
	}
	return i
}
