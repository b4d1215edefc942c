package artifact

import "strings"

const (
	controlSequence = "\x1b["
	// cursorCommands end the sequences that move or hide the cursor, or erase. Colours
	// are not among them: scripts and greetings hold those on purpose.
	cursorCommands = "ABCDEFGHJKhl"
)

// CursorCode finds a code with which a program redraws its output on a terminal.
func CursorCode(e Edit) (line string, found bool) {
	at := indexCursorCode(e.New)
	if at < 0 || kindOf(e.Path) == sample || indexCursorCode(e.Old) >= 0 {
		return "", false
	}
	line = lineAt(e.New, at)
	wraps := strings.HasSuffix(line, controlSequence+"K") // as a word wrap does, whatever the file holds
	return line, wraps || !e.isKnown(controlSequence)
}

func indexCursorCode(text string) int {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, controlSequence)
		if !found {
			return -1
		}
		rest = strings.TrimLeft(after, digits+";?")
		if startsWithAny(rest, cursorCommands) {
			return len(text) - len(rest)
		}
	}
}
