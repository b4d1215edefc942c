package unwrap

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// These start the lines that aider writes itself. Such a line ends in two spaces, Markdown's
// hard break, unless an editor has stripped them from the whole history.
const (
	aiderHeader = "# aider chat started at "
	aiderUser   = "#### "
	aiderOutput = "> "
)

var (
	// aiderReport matches the outputs that may come right after a reply, and run over several lines.
	aiderReport = lazyRegexp(`^> (Tokens: |Applied edit to |The LLM did not conform|# \d+ SEARCH/REPLACE block)`)
	// For example: Main model: gpt-4o with diff edit format, infinite output
	aiderModel = lazyRegexp(`^(?:Models?|Main model|Editor model): (\S+) with (?:\S+ )?(\S+) edit format`)
	// For example: #### src/a.go
	pathHeading = lazyRegexp("^#### [*`]*[^\\s/]\\S*[./]\\w+[*`:]*\\s*$")
)

// aiderHistory reads aider's Markdown history. It holds each reply back until aider's
// output after it has said which of its edits were made.
type aiderHistory struct {
	*Reader
	editFormat    string // as aider last announced it
	hasHardBreaks bool   // aider's own lines still have them

	previous   aiderLine
	longOutput bool // an output of several lines is open; only its first line starts with "> "
	inBlock    bool // in an edit block of the reply, where a line that starts with "> " may be code
	inFence    bool

	reply    strings.Builder
	replyPos change.Pos
	report   aiderReportReader // has read the output since the reply
}

// An aiderLine is what sort of line of a history something is.
type aiderLine int

const (
	blankLine aiderLine = iota
	headerLine
	userLine
	outputLine
	bareOutputLine // a later line of a long output
	replyLine
)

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
	queued := len(h.queue)
	line, startsLine := h.nextPiece()
	if line == "" {
		readError := append([]Event(nil), h.queue[queued:]...) // must follow the reply that it cut off
		h.queue = h.queue[:queued]
		h.finishReply()
		h.queue = append(h.queue, readError...)
		return false
	}
	if !startsLine {
		h.addToReply(line)
		return true
	}
	sort := h.classify(line)
	switch sort {
	case blankLine:
		if h.isInReply() {
			h.addToReply(line)
		}
	case replyLine:
		h.readReplyLine(line)
	default:
		h.readOwnLine(sort, line)
		h.skipRestOfLine(line)
	}
	h.previous = sort
	return true
}

func (h *aiderHistory) isInReply() bool { return h.reply.Len() > 0 && !h.report.hasBegun }

func (h *aiderHistory) classify(line string) aiderLine {
	switch {
	case strings.HasPrefix(line, aiderHeader):
		return headerLine
	case strings.HasPrefix(line, aiderUser) && h.isUsers(line):
		return userLine
	case strings.HasPrefix(line, aiderOutput) && h.isOutput(line):
		return outputLine
	case h.longOutput:
		return bareOutputLine
	case strings.TrimSpace(line) == "":
		return blankLine
	case h.previous == bareOutputLine: // a reply follows an empty line, so that hard break was the text's own
		return bareOutputLine
	}
	return replyLine
}

// isUsers tells the user's line from a heading in a reply.
func (h *aiderHistory) isUsers(line string) bool {
	if hasHardBreak(line) || isPartial(line) {
		return true
	}
	if h.hasHardBreaks {
		return h.previous == userLine
	}
	return !pathHeading().MatchString(line)
}

// isOutput tells aider's output from a quotation in a reply.
func (h *aiderHistory) isOutput(line string) bool {
	inCode := h.isInReply() && (h.inBlock || h.inFence)
	switch {
	case aiderReport().MatchString(line):
		return !inCode || h.previous == blankLine
	case hasHardBreak(line):
		return !inCode || h.previous == blankLine // aider ends each reply with an empty line
	case !h.hasHardBreaks:
		return !inCode
	}
	return h.previous != blankLine && h.previous != replyLine
}

// isPartial reports whether a piece is only the start of a very long line, whose end is not known yet.
func isPartial(piece string) bool { return len(piece) == maxPiece && !strings.HasSuffix(piece, "\n") }

func (h *aiderHistory) readOwnLine(sort aiderLine, line string) {
	if sort == outputLine || sort == bareOutputLine {
		h.readOutput(sort, line)
		return
	}
	h.finishReply()
	h.longOutput = false
	if sort == headerLine {
		h.provenance.Time = parseTime(strings.TrimSpace(line[len(aiderHeader):]))
		h.hasHardBreaks = false // an editor may have stripped them from the older sessions only
	} else if hasHardBreak(line) {
		h.hasHardBreaks = true
	}
}

func (h *aiderHistory) readOutput(sort aiderLine, line string) {
	text := line
	if sort == outputLine {
		text = line[len(aiderOutput):]
		h.hasHardBreaks = h.hasHardBreaks || hasHardBreak(line)
	}
	text = strings.TrimSpace(text)
	if strings.Contains(text, " edit format") {
		if match := aiderModel().FindStringSubmatch(text); match != nil {
			h.finishReply()
			h.provenance.Model = match[1]
			h.editFormat = match[2]
		}
	}
	h.report.read(text, h.Edits.BlockMarker)
	switch {
	case !h.hasHardBreaks:
		h.longOutput = h.report.listsFailures
	case sort == bareOutputLine && h.report.inFailedBlock:
		h.longOutput = true
	default:
		h.longOutput = !hasHardBreak(line) && !isPartial(line)
	}
}

func (h *aiderHistory) readReplyLine(line string) {
	if h.report.hasBegun {
		h.finishReply()
	}
	if opens, closes := h.Edits.BlockMarker(line); opens || closes {
		h.inBlock = opens
	} else if !h.inBlock && strings.HasPrefix(line, "```") {
		h.inFence = !h.inFence
	}
	h.addToReply(line)
}

func (h *aiderHistory) addToReply(text string) {
	if h.reply.Len()+len(text) > h.Limits.Total { // too long to wait for aider's word on it
		h.emitReply()
	}
	if h.reply.Len() == 0 {
		h.replyPos = h.pos
	}
	h.reply.WriteString(text)
}

func (h *aiderHistory) finishReply() {
	if h.reply.Len() > 0 {
		h.emitReply()
		h.endMessage()
	}
	h.report = aiderReportReader{}
	h.inBlock = false
	h.inFence = false
}

// emitReply hands on the reply in the edit format that aider read it in. That may have
// changed since it was announced, so a reply whose edits were made speaks for itself.
func (h *aiderHistory) emitReply() {
	whole := h.reply.String()
	h.reply.Reset()
	start, end := answerIn(whole)
	text := whole[start:end]
	pos := posAfter(h.replyPos, whole[:start])
	outcome := h.report.outcome

	wasApplied := len(outcome.Applied) > 0
	hasBlock := h.hasBlock(text)
	hasDiff := strings.Contains(text, "\n@@") && strings.Contains(text, "\n+++ ")
	hasOtherFormat := (hasBlock || hasDiff) && !strings.HasSuffix(h.editFormat, "whole")
	if wasApplied && !hasOtherFormat && h.emitWholeFiles(pos, text, outcome.Applied, hasBlock || hasDiff) {
		return
	}
	outcome.InDiffs = hasDiff && !hasBlock && (wasApplied || strings.HasPrefix(h.editFormat, "udiff"))
	if text != "" {
		h.emit(Event{Type: Text, Pos: pos, Text: text, Verbatim: true, Outcome: &outcome})
	}
}

func (h *aiderHistory) hasBlock(text string) bool {
	for line := range strings.Lines(text) {
		if opens, _ := h.Edits.BlockMarker(strings.TrimLeft(line, " \t")); opens {
			return true
		}
	}
	return false
}

// answerIn returns the part of a reply that is no reasoning. aider puts that
// first, between tags such as <thinking-content-7bbeb8e1>.
func answerIn(reply string) (start, end int) {
	const opener, closer = "<thinking-content-", "\n</thinking-content-"
	if at := strings.LastIndex(reply, closer); at >= 0 {
		_, answer, _ := strings.Cut(reply[at:], ">")
		return len(reply) - len(answer), len(reply)
	}
	if strings.HasPrefix(reply, opener) { // the model was stopped while it thought
		return 0, 0
	}
	return 0, len(reply)
}
