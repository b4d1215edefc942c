package textcall

import (
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse"
)

// pythonOpeners lead to calls in Python's syntax that have no wrapper: Llama's
// [edit(path="a")] and Gemini's print(default_api.edit(path="a")).
// They are the rare parts of a call, since prose is full of brackets.
var pythonOpeners = []parse.Opener{
	{Text: "_api."}, {Text: "(path="}, {Text: "(file_"}, {Text: "(fileP"}, {Text: "(old_"},
}

var (
	// pythonStart matches a line that starts with a call.
	pythonStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(\[\w+\(|(print\(|\w+ = )?default_api\.)`)
	})
	// pythonCall matches a tool's name and its first keyword, which may be on the next line.
	pythonCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)\(\s*(\w+\s*=|$)`) })
)

// refusePython refuses a line that calls an edit tool in Python's syntax, and reports whether it did.
func refusePython(c *parse.Cursor) bool {
	if !slices.ContainsFunc(pythonOpeners, func(o parse.Opener) bool { return c.Has(0, o.Text) }) {
		return false
	}
	before := c.Before()
	line := string(markdown.LastLine(before)) + string(c.Head(0, maxLine))
	if !pythonStart().MatchString(line) || c.At(0) == '(' && isShown(c) {
		return false
	}
	for _, call := range pythonCall().FindAllStringSubmatch(line, -1) {
		if toolcall.IsEditor(call[1]) {
			pos := c.Pos()
			skipRest(c)
			refuse(c, pos, errors.New("it is in Python's syntax"))
			return true
		}
	}
	return false
}
