package unwrap

import (
	"bytes"
	"strings"
)

const (
	aiderHeader = "# aider chat started at "
	aiderUser   = "#### "
)

// aiderHistory reads aider's Markdown history.
type aiderHistory struct {
	*Reader
	inBlock bool // in a SEARCH/REPLACE block, where "> " may be code
}

// startsAider looks for aider's header behind nothing but its user's and its
// tool's lines, which end in two spaces.
func (e *Reader) startsAider(i int) bool {
	for user, tool := false, false; i < preamble; i = e.pastSpace(i + len(e.w.Head(i, preamble))) {
		if e.w.Has(i, aiderHeader) {
			return true
		}
		if !e.w.Has(i, aiderUser) && !e.w.Has(i, "> ") && !e.w.Has(i, "-*- ") {
			return user && tool
		}
		if line := e.w.Head(i, preamble); bytes.HasSuffix(bytes.TrimRight(line, "\r\n"), []byte("  ")) {
			user, tool = user || line[0] == '#', tool || line[0] == '>'
		}
	}
	return false
}

func (h *aiderHistory) step() bool {
	line, startsLine := h.nextPiece()
	hardBreak := strings.HasSuffix(strings.TrimRight(line, "\r\n"), "  ")
	switch ours := startsLine && (hardBreak || !h.inBlock); {
	case line == "":
		h.endMessage()
		return false
	case startsLine && (strings.HasPrefix(line, aiderHeader) || strings.HasPrefix(line, aiderUser)), ours && strings.HasPrefix(line, "> "):
		for piece := line; piece != "" && !strings.HasSuffix(piece, "\n"); {
			piece, _ = h.nextPiece()
		}
		h.inBlock = false
		h.endMessage()
	default:
		if strings.HasPrefix(line, "<<<<<") || strings.HasPrefix(line, ">>>>>") {
			h.inBlock = line[0] == '<'
		}
		h.verbatim(line)
	}
	return true
}
