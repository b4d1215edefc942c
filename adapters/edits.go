package adapters

import (
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/ir"
	"github.com/inlay/inlay/adapters/internal/lookalike"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/textcall"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

var builtInFormats = sync.OnceValue(Formats)

// editsFor answers what package unwrap has to ask about formats and tools.
func editsFor(formats []parse.Format) unwrap.Edits {
	return unwrap.Edits{
		// A reply in a built-in format is text even while that format is not selected.
		OwnsKey: func(key string) bool { return ownsKey(builtInFormats(), key) || ownsKey(formats, key) },
		InText:  holdsEdit,
		OpensBlock: func(w *parse.Window, i int) bool {
			return lookalike.OpensBlock(builtInFormats(), w, i) || lookalike.OpensBlock(formats, w, i)
		},
		StartsCall:  textcall.StartsCall,
		IsIR:        ir.IsLine,
		HoldsPatch:  holdsPatch,
		BuiltInCall: toolcall.BuiltIn,
		BlockMarker: blockMarker,
	}
}

// holdsPatch reports whether a call, given as JSON, holds a patch or a diff.
func holdsPatch(call string) bool {
	isDiff := strings.Contains(call, `\n@@ -`) && strings.Contains(call, `\n+++ `)
	return isDiff || strings.Contains(call, applypatch.Begin)
}

func ownsKey(formats []parse.Format, key string) bool {
	return slices.ContainsFunc(formats, func(f parse.Format) bool { return f.OwnsKey != nil && f.OwnsKey(key) })
}

// holdsEdit reports whether the default formats find an edit in text, or something that they refuse.
func holdsEdit(text string) bool {
	if !strings.ContainsAny(text, "\n<{") { // every format needs a second line, a tag or an object
		return false
	}
	found := false
	out := parse.NewOutput("", parse.Options{}, func(e change.Event) bool {
		found = found || e.Change != nil || e.Problem != nil
		return !found
	})
	out.Commentary = true  // any text may hold a code block
	formats, _ := Select() // fails only on a name
	scanner := parse.NewScanner(withLookalikes(formats), out)
	defer scanner.Release()
	_, _ = scanner.Scan(strings.NewReader(text)) // a string has no read errors
	out.Close()
	return found
}

// blockMarker recognises the first and the last line of a SEARCH/REPLACE block.
func blockMarker(line string) (opens, closes bool) {
	return strings.HasPrefix(line, "<<<<<"), strings.HasPrefix(line, ">>>>>")
}

// formatsFor returns the formats to look for in one kind of input.
func formatsFor(kind envelope.Kind, selected []parse.Format) []parse.Format {
	if kind == envelope.Aider { // only these blocks of a history are taken to be edits that aider made
		return []parse.Format{searchreplace.Format()}
	}
	return withLookalikes(selected)
}

// withLookalikes adds the refusal of what only looks like an edit.
func withLookalikes(selected []parse.Format) []parse.Format {
	var leftOut []parse.Format
	for _, builtIn := range builtInFormats() {
		isSelected := slices.ContainsFunc(selected, func(f parse.Format) bool { return f.Name == builtIn.Name })
		if !isSelected && builtIn.NewDefaultReader == nil {
			leftOut = append(leftOut, builtIn)
		}
	}
	return slices.Concat(selected, []parse.Format{lookalike.Format(leftOut)})
}
