package unwrap

import (
	"cmp"
	"path"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// In aider's "whole" format a reply lists each file in full, in a fence below its name. A snippet
// looks just the same, so only the files that aider says it wrote are read.

// A fence is how a listing starts and ends. aider picks one that the files in the chat do not hold.
type fence struct{ open, close string }

var aiderFences = []fence{
	{"````", "````"}, {"```", "```"}, {"<source>", "</source>"}, {"<code>", "</code>"}, {"<pre>", "</pre>"},
	{"<codeblock>", "</codeblock>"}, {"<sourcecode>", "</sourcecode>"},
}

// A listing is one fenced text of a reply.
type listing struct {
	name string // on the line above it, or "" if that is empty
	text string
	pos  change.Pos
}

// emitWholeFiles emits the applied files of a reply that starts at pos. If the reply
// may be in another format and lacks a listing, it emits nothing and reports false.
func (h *aiderHistory) emitWholeFiles(pos change.Pos, reply string, applied []string, mayBeOther bool) bool {
	byName := map[string]listing{} // aider takes the first listing of each file
	for _, l := range listings(pos, reply, fenceOf(reply, applied)) {
		// The second name is for a folder that the model made up, as in path/to/a.go.
		for _, name := range [...]string{l.name, "*/" + path.Base(l.name)} {
			if _, seen := byName[name]; !seen {
				byName[name] = l
			}
		}
	}
	var events []Event
	for _, file := range applied {
		name := strings.ReplaceAll(file, `\`, "/")
		found := cmp.Or(byName[name], byName["*/"+name])
		if len(applied) == 1 && !mayBeOther {
			found = cmp.Or(found, byName[""])
		}
		if mayBeOther && (found == listing{} || h.hasBlock(found.text)) {
			return false
		}
		events = append(events, wholeFileEvent(file, found, pos))
	}
	h.emit(Event{Type: Prose, Text: reply})
	for _, event := range events {
		h.emit(event)
	}
	return true
}

func wholeFileEvent(file string, found listing, replyPos change.Pos) Event {
	if found == (listing{}) {
		problem := change.Problemf(change.Malformed,
			"aider edited %s here, but the reply does not show for certain how; leave out this turn", file)
		return Event{Type: Problem, Pos: replyPos, Problem: problem}
	}
	// aider writes its history with the system's line endings, so they say nothing of the file's.
	text := strings.ReplaceAll(found.text, "\r\n", "\n")
	edit := FileEdit{Op: change.Write, Path: file, Text: text, Fenced: true}
	return Event{Type: FileEdits, Pos: found.pos, FileEdits: []FileEdit{edit}}
}

// fenceOf returns the first fence that stands below the name of an applied file, or else the first of all.
func fenceOf(reply string, applied []string) fence {
	isApplied := map[string]bool{}
	for _, file := range applied {
		isApplied[strings.ReplaceAll(file, `\`, "/")] = true
	}
	var first fence
	above := ""
	for line := range strings.Lines(reply) {
		for _, f := range aiderFences {
			if !strings.HasPrefix(line, f.open) {
				continue
			}
			if isApplied[listingName(above)] {
				return f
			}
			first = cmp.Or(first, f)
		}
		above = line
	}
	return cmp.Or(first, aiderFences[0])
}

func listingName(line string) string {
	name := strings.Trim(strings.TrimSpace(line), "*")
	name = strings.Trim(strings.TrimRight(name, ":"), "`")
	name = strings.TrimSpace(strings.TrimLeft(name, "#"))
	return strings.ReplaceAll(name, `\`, "/")
}

// listings cuts a reply up as aider does: fences do not nest, and the last needs no end.
func listings(pos change.Pos, reply string, f fence) []listing {
	var found []listing
	var open listing
	isOpen := false
	above := ""
	start, at := 0, 0
	for line := range strings.Lines(reply) {
		if strings.HasPrefix(line, f.open) || strings.HasPrefix(line, f.close) {
			if isOpen {
				open.text = reply[start:at]
				found = append(found, open)
			}
			isOpen = !isOpen
			open = listing{name: listingName(above), pos: pos}
			start = at + len(line)
		}
		above = line
		at += len(line)
		pos = posAfter(pos, line)
	}
	open.text = strings.TrimRight(reply[start:], " \t\r\n")
	if isOpen && open.text != "" {
		found = append(found, open)
	}
	return found
}
