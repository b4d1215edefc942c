package adapters

import (
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/ir"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/adapters/internal/unwrap"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/envelope"
)

var builtInFormats = sync.OnceValue(Formats)

// editsFor answers what package unwrap has to ask about formats and tools.
func editsFor(formats []parse.Format) unwrap.Edits {
	return unwrap.Edits{
		// A reply in a built-in format is text even while that format is not selected.
		OwnsKey:     func(key string) bool { return ownsKey(builtInFormats(), key) || ownsKey(formats, key) },
		IsIR:        ir.IsLine,
		HoldsPatch:  func(call string) bool { return strings.Contains(call, applypatch.Begin) },
		BuiltInCall: toolcall.BuiltIn,
		BlockMarker: blockMarker,
	}
}

func ownsKey(formats []parse.Format, key string) bool {
	return slices.ContainsFunc(formats, func(f parse.Format) bool { return f.OwnsKey != nil && f.OwnsKey(key) })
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
	return selected
}
