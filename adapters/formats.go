// Package adapters turns an input into events of the change IR. It joins the
// envelopes to the scanner, holds the list of edit formats, and decides which
// edits of a transcript count. It touches no tree.
package adapters

import (
	_ "embed" // for the prompt
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/bolt"
	"github.com/inlay/inlay/adapters/internal/changefile"
	"github.com/inlay/inlay/adapters/internal/cline"
	"github.com/inlay/inlay/adapters/internal/dyad"
	"github.com/inlay/inlay/adapters/internal/fenced"
	"github.com/inlay/inlay/adapters/internal/ir"
	"github.com/inlay/inlay/adapters/internal/replit"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/adapters/internal/textcall"
	"github.com/inlay/inlay/adapters/internal/unidiff"
	"github.com/inlay/inlay/parse"
)

// Formats returns every edit format. A new format is one more line here.
func Formats() []parse.Format {
	return []parse.Format{
		withMoves(changefile.Format()),
		withMoves(replit.Format()),
		withMoves(searchreplace.Format()),
		applypatch.Format(),
		unidiff.Format(),
		withMoves(cline.Format()),
		withMoves(bolt.Format()),
		dyad.Format(),
		withMoves(textcall.Format()),
		withMoves(fenced.Format()),
		ir.Format(),
	}
}

//go:embed moves.txt
var movesPrompt string

// withMoves completes the prompt of a format that cannot delete or rename. Formats
// mix in one reply, so it borrows the way of another.
func withMoves(f parse.Format) parse.Format {
	f.Prompt += movesPrompt
	return f
}

// Select returns the named formats. The names "default" and "all" stand for every one, as does
// no name. Only when "fenced" itself is named is each labelled code block taken as a whole file.
func Select(names ...string) ([]parse.Format, error) {
	formats := Formats()
	var known []string
	for _, f := range formats {
		known = append(known, f.Name)
	}
	for _, name := range names {
		if name != "default" && name != "all" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no format %q; the formats are %s", name, strings.Join(known, ", "))
		}
	}
	wantsDefault := len(names) == 0 || slices.Contains(names, "default") || slices.Contains(names, "all")
	var chosen []parse.Format
	for _, f := range formats {
		switch {
		case slices.Contains(names, f.Name):
			chosen = append(chosen, f)
		case wantsDefault:
			chosen = append(chosen, byDefault(f))
		}
	}
	return chosen, nil
}

// byDefault returns f as it is when nobody has asked for it by name.
func byDefault(f parse.Format) parse.Format {
	if f.NewDefaultReader != nil {
		f.NewReader = f.NewDefaultReader
	}
	return f
}
