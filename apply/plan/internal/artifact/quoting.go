package artifact

import (
	"slices"
	"strings"
)

// longQuotes open and close a text of several lines. A code fence is an odd number of backticks.
var longQuotes = [...]string{"`", `"""`, "'''", "~~~"}

// blockQuotes are the like with two different ends.
var blockQuotes = [...][2]string{{"/*", "*/"}, {"<!--", "-->"}, {"<pre", "</pre"}, {`r#"`, `"#`}, {`R"(`, `)"`}}

// A quoting follows the long strings, block comments, code fences and here-documents
// of a text. What stands in one is shown, and not meant.
type quoting struct {
	text string
	read int // how much of text has been followed

	inLong      [len(longQuotes)]bool
	inBlock     [len(blockQuotes)]bool
	inLongFence bool   // of four backticks, which cancel each other in inLong
	heredoc     string // the word that ends the open here-document
}

// covers reports whether the line that starts at an offset is quoted. Offsets must not
// decrease, so that the text is read only once.
func (q *quoting) covers(at int) bool {
	for line := range strings.Lines(q.text[q.read:at]) {
		q.follow(line)
	}
	q.read = at
	inString := slices.Contains(q.inLong[:], true) || slices.Contains(q.inBlock[:], true)
	return inString || q.inLongFence || q.heredoc != ""
}

func (q *quoting) follow(line string) {
	for i, quote := range longQuotes {
		if strings.Count(line, quote)%2 == 1 {
			q.inLong[i] = !q.inLong[i]
		}
	}
	for i, ends := range blockQuotes {
		opened, closed := strings.LastIndex(line, ends[0]), strings.LastIndex(line, ends[1])
		if opened >= 0 || closed >= 0 {
			q.inBlock[i] = opened > closed
		}
	}
	if strings.HasPrefix(line, "````") {
		q.inLongFence = !q.inLongFence
	}
	if q.heredoc == "" {
		q.heredoc = heredocOpenedBy(line)
	} else if strings.Contains(line, q.heredoc) {
		q.heredoc = ""
	}
}

// heredocOpenedBy returns EOF for a line such as "cat <<'EOF'", and otherwise "".
func heredocOpenedBy(line string) string {
	at := strings.LastIndex(line, "<<")
	if at < 0 || strings.HasSuffix(line[:at], "<<") {
		return ""
	}
	rest := strings.TrimLeft(line[at+len("<<"):], `-~'" `)
	name := rest[:len(rest)-len(strings.TrimLeft(rest, upperCase+"_"))]
	if len(name) < 2 || strings.Count(rest, name) > 1 {
		return ""
	}
	return name
}
