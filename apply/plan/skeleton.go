package plan

import (
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/inlay/inlay/apply/plan/internal/rope"
)

// skeletonOf returns text without what the tolerant tiers forgive, so that one exact
// search finds every place where they might match. It has no spaces, tabs, accents or
// blank lines, its marks are folded, and each line has a newline on both sides:
// "  a = é \n\n\t“b”" gives "\na=e\n\"b\"\n".
func skeletonOf(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('\n')
	writeSkeleton(&out, text, math.MaxInt)
	return withFinalNewline(out.String())
}

// wordsOf returns the skeleton of text without the newlines at its ends.
func wordsOf(text string) string { return strings.Trim(skeletonOf(text), "\n") }

// A token is a piece of a text, with what stands for it in the skeleton: a few visible
// ASCII characters, a run of white space, or one other character.
type token struct{ text, skeleton string }

func (t token) isVisible() bool { return t.skeleton != "" && t.skeleton != "\n" }

// tokens yields the tokens of text, with their offsets.
func tokens(text string) iter.Seq2[int, token] {
	return func(yield func(int, token) bool) {
		lineIsBlank := true
		for at := 0; at < len(text); {
			t := firstToken(text[at:])
			switch {
			case t.isVisible():
				lineIsBlank = false
			case lineIsBlank:
				t.skeleton = ""
			case t.skeleton == "\n":
				lineIsBlank = true
			}
			if !yield(at, t) {
				return
			}
			at += len(t.text)
		}
	}
}

func firstToken(text string) token {
	const maxWord = 64 // so that a skeleton's block can end inside a long word
	isSpace := func(b byte) bool { return isBlank(b) || b == '\n' }
	size := 0
	switch {
	case text[0] >= utf8.RuneSelf:
		_, size = utf8.DecodeRuneInString(text)
		return token{text[:size], baseCharacters(text[:size])}
	case isSpace(text[0]):
		skeleton := ""
		for ; size < len(text) && isSpace(text[size]); size++ {
			if text[size] == '\n' {
				skeleton = "\n"
			}
		}
		return token{text[:size], skeleton}
	}
	for size < min(len(text), maxWord) && text[size] < utf8.RuneSelf && !isSpace(text[size]) {
		size++
	}
	return token{text[:size], text[:size]}
}

// baseCharacters returns the skeleton of one character beyond ASCII, which is the same in
// every normal form: "é" gives "e", and a combining accent gives nothing.
func baseCharacters(char string) string {
	if !utf8.ValidString(char) {
		return char
	}
	return strings.Map(func(r rune) rune {
		switch mark := plainMark(r); {
		case mark == ' ' || isAccent(string(r)):
			return -1
		case mark != 0:
			return rune(mark)
		}
		return r
	}, decomposed(char))
}

// decomposed is norm.NFD.String for one character, but mostly allocates nothing.
func decomposed(char string) string {
	if norm.NFD.QuickSpanString(char) == len(char) {
		return char
	}
	return norm.NFD.String(char)
}

// isAccent reports whether text starts with a character that combines with the one before.
func isAccent(text string) bool { return text != "" && norm.NFD.PropertiesString(text).CCC() != 0 }

// A skeleton is that of a document, kept in step with its edits. To lead from an offset
// in one to the same place in the other, both are divided into blocks of some hundred
// bytes. Each block but the first starts with a visible character, so its skeleton does
// not depend on the blocks before it.
type skeleton struct {
	*rope.Rope
	source    *rope.Rope // the document's text
	blocks    []blockStart
	blockSize int
}

// A blockStart is where a block starts in the text, and in the skeleton.
type blockStart struct{ text, skeleton int }

// writeSkeleton adds the skeleton of text to out. It returns where the blocks start in text and in out.
func writeSkeleton(out *strings.Builder, text string, blockSize int) []blockStart {
	blocks := []blockStart{{text: 0, skeleton: out.Len()}}
	for at, t := range tokens(text) {
		if at-blocks[len(blocks)-1].text >= blockSize && t.isVisible() {
			blocks = append(blocks, blockStart{text: at, skeleton: out.Len()})
		}
		out.WriteString(t.skeleton)
	}
	return blocks
}

func newSkeleton(source *rope.Rope) *skeleton {
	const minBlockSize = 128
	// An edit costs the making of one block, and a far cheaper look at all the others.
	s := &skeleton{source: source, blockSize: max(minBlockSize, int(math.Sqrt(float64(source.Len())))/4)}
	var out strings.Builder
	out.Grow(source.Len() + 2)
	out.WriteByte('\n')
	s.blocks = writeSkeleton(&out, source.String(), s.blockSize)
	if !strings.HasSuffix(out.String(), "\n") {
		out.WriteByte('\n')
	}
	s.Rope = rope.New(out.String())
	return s
}

// prepareTolerantSearch gives the document its skeleton and its marks.
func (d *document) prepareTolerantSearch() {
	if d.skeleton == nil {
		d.skeleton = newSkeleton(d.Rope)
	}
	if d.marks == nil {
		d.marks = marksIn(d.String())
	}
}

// blockAt returns the index of the block that holds an offset of the text.
func (s *skeleton) blockAt(at int) int {
	return sort.Search(len(s.blocks)-1, func(i int) bool { return s.blocks[i+1].text > at })
}

// blockEnd returns where block i ends.
func (s *skeleton) blockEnd(i int) blockStart {
	if i+1 < len(s.blocks) {
		return s.blocks[i+1]
	}
	return blockStart{text: s.source.Len(), skeleton: s.Len()}
}

// before returns an offset of the skeleton that lies before whatever stands for the text from an offset on.
func (s *skeleton) before(at int) int { return s.blocks[s.blockAt(at)].skeleton - 1 }

// follow brings the skeleton in step with a splice that is about to be made to the text.
func (s *skeleton) follow(from, to int, text string) {
	// In a text that is not valid UTF-8, a splice may join the bytes beside it into a character.
	first, last := s.blockAt(from-utf8.UTFMax), s.blockAt(to+utf8.UTFMax)
	start, end := s.blocks[first], s.blockEnd(last)
	var out strings.Builder
	blocks := writeSkeleton(&out, s.source.Slice(start.text, from)+text+s.source.Slice(to, end.text), s.blockSize)
	part := out.String()
	if last == len(s.blocks)-1 {
		part = withFinalNewline(part)
	}
	for i := range blocks {
		blocks[i].text += start.text
		blocks[i].skeleton += start.skeleton
	}
	textGrowth, skeletonGrowth := len(text)-(to-from), len(part)-(end.skeleton-start.skeleton)
	later := s.blocks[last+1:]
	for i := range later {
		later[i].text += textGrowth
		later[i].skeleton += skeletonGrowth
	}
	s.blocks = slices.Replace(s.blocks, first, last+1, blocks...)
	s.Splice(start.skeleton, end.skeleton, part)
}

// origin returns the character of the text that a visible byte of the skeleton stands
// for, and how many bytes it had to read.
func (s *skeleton) origin(at int) (start, end, read int) {
	i := sort.Search(len(s.blocks)-1, func(i int) bool { return s.blocks[i+1].skeleton > at })
	block := s.source.Slice(s.blocks[i].text, s.blockEnd(i).text)
	at -= s.blocks[i].skeleton
	for offset, t := range tokens(block) {
		if at >= len(t.skeleton) {
			at -= len(t.skeleton)
			continue
		}
		start = s.blocks[i].text + offset
		if t.text[0] < utf8.RuneSelf {
			return start + at, start + at + 1, len(block)
		}
		return start, start + len(t.text), len(block)
	}
	return s.source.Len(), s.source.Len(), len(block)
}
