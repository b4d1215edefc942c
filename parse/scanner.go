package parse

import (
	"io"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

// A cut-off opener this long at the very end of a reply is no accident of prose.
const tellingPrefix = 6

// A Scanner reads the messages of one input.
type Scanner struct {
	c       Cursor
	openers []opener

	// Prose is skipped by looking at two bytes at a time.
	stops             [256]uint8
	inline, lineStart pairSet

	fresh     bool // the origin is at a line start that has not been looked at
	inMention bool // the open inline code span starts with a tag
	sawThink  bool // a reasoning tag has occurred in this message
	sawNUL    bool // the input has been refused for a NUL byte
}

type opener struct {
	Opener
	format string
	read   BlockReader
}

// A pairSet holds the first two bytes of some texts, and a few pairs besides:
// of the second byte it keeps six bits, since every input needs two sets.
type pairSet [256]uint64

func (s *pairSet) add(text string) {
	if len(text) == 1 {
		s[text[0]] = 1<<64 - 1
		return
	}
	s[text[0]] |= 1 << (text[1] % 64)
}

func (s *pairSet) has(a, b byte) bool { return s[a]&(1<<(b%64)) != 0 }

// NewScanner returns a Scanner that reports the blocks of formats to out. Where
// two formats share an opener, the earlier is asked first.
func NewScanner(formats []Format, out *Output) *Scanner {
	s, ok := spareScanners.Get().(*Scanner)
	if !ok {
		s = new(Scanner)
	}
	s.c = Cursor{Window: &Window{limit: out.Limits.Block, foldCRLF: !out.ByteExact}, Output: out}
	for _, f := range formats {
		read := f.NewReader()
		for _, o := range f.Openers {
			s.openers = append(s.openers, opener{o, f.Name, read})
			s.watch(o)
		}
	}
	for _, o := range markupOpeners {
		s.watch(o)
	}
	s.stops['\n'] = 1
	return s
}

func (s *Scanner) watch(o Opener) {
	s.lineStart.add(o.Text)
	if !o.LineStart {
		s.inline.add(o.Text)
		s.stops[o.Text[0]] = 1
	}
}

var spareScanners sync.Pool

// Release ends the use of s, so that another Scanner may have its memory. Call it only once.
func (s *Scanner) Release() {
	s.c.Release()
	clear(s.openers)
	*s = Scanner{openers: s.openers[:0]}
	spareScanners.Put(s)
}

// Format returns the name of the format whose block is being read, or "".
func (s *Scanner) Format() string { return s.c.format }

// Scan reads one message. It returns where that ended, and r's error if it had one.
func (s *Scanner) Scan(r io.Reader) (change.Pos, error) {
	c := &s.c
	c.reset(r)
	*c = Cursor{Window: c.Window, Output: c.Output}
	s.fresh, s.inMention, s.sawThink = true, false, false
	c.BeginMessage()
	c.muted = c.Overflowed
	for !c.Stopped() && c.At(0) != EOF {
		if s.fresh {
			s.startLine()
			continue
		}
		ahead := c.Buffered()
		n := s.prose(ahead)
		c.Skip(n)
		switch {
		case n == len(ahead):
		case ahead[n] == '\n':
			c.Skip(1)
			s.fresh = true
		case !s.markup(false) && !s.block(false):
			c.Skip(1)
		}
	}
	if c.wrapper != "" {
		c.CutOff(c.wrapperPos, "", c.wrapper)
	}
	c.muted = nil
	return c.Pos(), c.Err()
}

// prose returns how many bytes of text certainly start nothing.
func (s *Scanner) prose(text []byte) int {
	stops := &s.stops
	for i := 0; ; i++ {
		for ; i+8 <= len(text); i += 8 {
			t := text[i : i+8]
			if stops[t[0]]|stops[t[1]]|stops[t[2]]|stops[t[3]]|stops[t[4]]|stops[t[5]]|stops[t[6]]|stops[t[7]] != 0 {
				break
			}
		}
		for i < len(text) && stops[text[i]] == 0 {
			i++
		}
		switch {
		case i+2 >= len(text):
			return i
		case text[i] != '\n':
			if s.inline.has(text[i], text[i+1]) {
				return i
			}
		default:
			first := i + 1
			for first+2 < len(text) && (text[first] == ' ' || text[first] == '\t') {
				first++
			}
			if first+2 >= len(text) || s.lineStart.has(text[first], text[first+1]) {
				return i
			}
			s.c.span, s.inMention, i = 0, false, first-1
		}
	}
}

func (s *Scanner) startLine() {
	c := &s.c
	s.fresh, s.inMention, c.span = false, false, 0
	for b := c.At(0); b == ' ' || b == '\t'; b = c.At(0) {
		c.Skip(1)
	}
	if !s.block(true) {
		s.markup(true)
	}
}

// block offers the origin to the formats, and reports whether one took it.
func (s *Scanner) block(lineStart bool) bool {
	c := &s.c
	if s.inMention {
		return false
	}
	first, start := c.At(0), c.Offset()
	for i := range s.openers {
		o := &s.openers[i]
		if int(o.Text[0]) != first || o.LineStart != lineStart {
			continue
		}
		shared := c.Shared(0, o.Text)
		if shared < len(o.Text) && (shared < tellingPrefix || c.At(shared) != EOF) {
			continue
		}
		pos := c.Pos()
		if c.format = o.format; shared < len(o.Text) {
			c.CutOff(pos, "", "what looks like the start of an edit")
		} else {
			o.read(c)
		}
		if c.format = ""; c.Overflowed() {
			c.Abort(pos, c.Limits.BlockTooLarge())
			return true
		}
		if c.Offset() > start {
			c.proseStart, s.fresh = c.Offset(), c.buf[c.origin-1] == '\n'
			return true
		}
	}
	return false
}
