package plan

import "strings"

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func trimEnd(line string) string {
	for line != "" && isBlank(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

func indentOf(line string) string {
	n := 0
	for n < len(line) && isBlank(line[n]) {
		n++
	}
	return line[:n]
}

func unindented(line string) string { return line[len(indentOf(line)):] }

func trimBlanks(line string) string { return trimEnd(unindented(line)) }

func lacksNewline(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }

func withFinalNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func leadingBlankLines(text string) string {
	space := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return text[:strings.LastIndexByte(text[:space], '\n')+1]
}
