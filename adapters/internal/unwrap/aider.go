package unwrap

import "strings"

// These start the lines that aider writes itself. Every other line is the assistant's.
const (
	aiderHeader = "# aider chat started at "
	aiderUser   = "#### "
	aiderOutput = "> "
)

// aiderHistory reads aider's Markdown history.
type aiderHistory struct {
	*Reader
	inBlock bool // in an edit block, where a line that starts with "> " may be code
}

func newAiderHistory(r *Reader) source { return &aiderHistory{Reader: r} }

// startsAider looks for aider's header, with only aider's own lines before it. A history that has
// lost its header must start with a line of the user and a line of output, each with a hard break.
func startsAider(r *Reader, i int) bool {
	var hasUser, hasOutput bool
	for i < maxLookAhead {
		if r.w.Has(i, aiderHeader) {
			return true
		}
		isUser := r.w.Has(i, aiderUser)
		isOutput := r.w.Has(i, aiderOutput)
		if !isUser && !isOutput && !r.w.Has(i, "-*- ") { // the last is an Emacs mode line
			return hasUser && hasOutput
		}
		line := string(r.w.Head(i, maxLookAhead))
		if hasHardBreak(line) {
			hasUser = hasUser || isUser
			hasOutput = hasOutput || isOutput
		}
		i = r.pastSpace(i + len(line))
	}
	return false
}

// hasHardBreak reports whether a line ends in two spaces, as aider's own lines do.
func hasHardBreak(line string) bool { return strings.HasSuffix(strings.TrimRight(line, "\r\n"), "  ") }

func (h *aiderHistory) step() bool {
	line, startsLine := h.nextPiece()
	switch {
	case line == "":
		h.endMessage()
		return false
	case startsLine && h.isAidersOwn(line):
		h.skipRestOfLine(line)
		h.inBlock = false
		h.endMessage()
	default:
		if opens, closes := h.Edits.BlockMarker(line); opens || closes {
			h.inBlock = opens
		}
		h.emitVerbatim(line)
	}
	return true
}

func (h *aiderHistory) isAidersOwn(line string) bool {
	if strings.HasPrefix(line, aiderOutput) {
		return !h.inBlock || hasHardBreak(line)
	}
	return strings.HasPrefix(line, aiderHeader) || strings.HasPrefix(line, aiderUser)
}
