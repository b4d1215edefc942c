package plan

import (
	"iter"
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
)

const (
	// maxDrifted is how many misquoted lines are remembered, in case the change moves
	// them. A further one that moves is adjusted like a new line.
	maxDrifted = 1 << 16
	// maxDepths is how many different indentations the new lines may have.
	maxDepths = 1024
)

// A rewriter brings the new text of a tolerant match into the file's terms.
type rewriter struct {
	pattern
	file            string            // the text that old matched
	firstIsIndented bool              // the first lines have their indentation, like the others
	edits           []diff.Edit       // from the old lines to the new
	drifted         map[string]string // for each misquoted line, the file's; both without indentation
	padding         string            // white space that the model put after every line
	foldInvented    func(string) (string, bool)
	toFileForm      func(string) string
}

// A newLine is a line of the new text, with its words in the file's terms.
type newLine struct {
	text     string
	reindent bool // its indentation is still the model's
	unsure   bool // it has a mark that may or may not be meant
}

// seemsShiftedAlready reports whether a new line, in a quote that is indented too little, has
// the file's own indentation. It shows where that lines it up with the kept line above it,
// and that line is a whole statement or item, below which nothing would stand deeper.
func (l newLine) seemsShiftedAlready(above newLine) bool {
	indent := indentOf(l.text)
	linesUp := indent != "" && indent != l.text && indent == indentOf(above.text)
	if !l.reindent || above.reindent || !linesUp {
		return false
	}
	words := trimEnd(above.text)
	return (strings.HasSuffix(words, ",") || strings.HasSuffix(words, ";")) && openBrackets(words, 0) == 0
}

// rewrite returns the new text in the file's terms. A line that the change keeps
// stays as the file has it, and one that it moves keeps its words; from the
// others, the drift seen in the old text is taken out. Since that can make every
// line far longer, the text is measured against q.maxNew before it is built.
func rewrite(q query, p pattern, file string, indents indentMap, own markCounts) (string, textError) {
	r := rewriter{
		pattern:         p,
		file:            file,
		firstIsIndented: indents.alignment == fromLineStart,
		edits:           diff.Lines(withNewline(p.old, q.old), withNewline(p.new, q.new)),
		drifted:         driftedLines(p.old, file),
		padding:         trailingPadding(p, file),
		foldInvented:    inventedMarkFolder(p.old, file, own),
		toFileForm:      normalizerFor(p.old, file),
	}
	size := 0
	depths := map[string]int{} // how many lines have each indentation
	var previous newLine
	for line := range r.newLines() {
		if indents.add != "" && line.seemsShiftedAlready(previous) {
			return "", textUncertain
		}
		previous = line
		cannotReindent := line.reindent && !indents.knowsTabOrder()
		if line.unsure || cannotReindent || len(depths) > maxDepths {
			return "", textUncertain
		}
		size += len(line.text) + 1
		if indent := indentOf(line.text); line.reindent && indent != line.text {
			depths[indent]++
		}
	}
	if len(indents.pairs) > 0 && len(depths)*len(indents.pairs[0].file) > q.maxNew {
		return "", textTooLarge
	}
	fitted, ok := indents.fit(depths)
	if !ok {
		return "", textUncertain
	}
	for indent, count := range depths {
		size += count * (len(fitted[indent]) - len(indent))
	}
	if size-1 > q.maxNew {
		return "", textTooLarge
	}
	var out strings.Builder
	out.Grow(size)
	for line := range r.newLines() {
		switch indent := indentOf(line.text); {
		case !line.reindent:
			out.WriteString(line.text)
		case indent == line.text:
			out.WriteString(indents.blank(indent))
		default:
			out.WriteString(fitted[indent])
			out.WriteString(line.text[len(indent):])
		}
		out.WriteByte('\n')
	}
	return strings.TrimSuffix(out.String(), "\n"), textOK
}

// withNewline returns lines and a newline. If whole starts with just that, it saves a copy.
func withNewline(lines, whole string) string {
	if rest, ok := strings.CutPrefix(whole, lines); ok && strings.HasPrefix(rest, "\n") {
		return whole[:len(lines)+1]
	}
	return lines + "\n"
}

// newLines yields the lines of the new text.
func (r *rewriter) newLines() iter.Seq[newLine] {
	return func(yield func(newLine) bool) {
		edits := r.edits
		file := r.file
		oldAt, newAt := 0, 0 // the offsets of the next lines; file starts at the line of oldAt
		nextOld := func() (actual string) {
			oldAt += len(firstLine(r.old[oldAt:])) + 1
			actual, file, _ = strings.Cut(file, "\n")
			return actual
		}
		for text := range strings.SplitSeq(r.new, "\n") {
			for len(edits) > 0 && newAt >= edits[0].BEnd {
				for oldAt < edits[0].AEnd {
					nextOld()
				}
				edits = edits[1:]
			}
			var line newLine
			kept := len(edits) == 0 || newAt < edits[0].BStart
			if kept {
				// A first line that lacks its indentation cannot trade places with another.
				kept = r.firstIsIndented || (oldAt == 0) == (newAt == 0)
				line.text = nextOld()
			}
			if !kept {
				line = r.adjust(text)
				line.reindent = r.firstIsIndented || newAt > 0
			}
			if !yield(line) {
				return
			}
			newAt += len(text) + 1
		}
	}
}

// adjust takes the drift out of the words of a line that the change brings in or moves.
func (r *rewriter) adjust(text string) newLine {
	if actual, ok := r.drifted[unindented(text)]; ok {
		return newLine{text: indentOf(text) + actual}
	}
	text, certain := r.foldInvented(strings.TrimSuffix(text, r.padding))
	return newLine{text: r.toFileForm(text), unsure: !certain}
}

// driftedLines returns the table for rewriter.drifted.
func driftedLines(old, file string) map[string]string {
	drifted := map[string]string{}
	for _, pair := range sideBySide(old, file) {
		quoted, actual := unindented(pair.model), unindented(pair.file)
		if quoted != actual && quoted != "" && len(drifted) < maxDrifted {
			drifted[quoted] = actual
		}
	}
	return drifted
}

// trailingPadding returns the white space that the model put after every line, if it did.
func trailingPadding(p pattern, file string) (padding string) {
	for i, pair := range sideBySide(p.old, file) {
		words := trimEnd(pair.model)
		endsTheQuote := i > 0 && i == p.lines-1 && words == pair.model // before any padding
		if words == "" || endsTheQuote {
			continue
		}
		modelSpace := pair.model[len(words):]
		fileSpace := pair.file[len(trimEnd(pair.file)):]
		extra, ok := strings.CutPrefix(modelSpace, fileSpace)
		if !ok || extra == "" || padding != "" && extra != padding {
			return ""
		}
		padding = extra
	}
	return padding
}
