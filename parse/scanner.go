package parse

import (
	"io"
	"math"
	"math/bits"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

// A reply that ends in this many of an opener's first bytes, or more, counts as cut off.
// Fewer may be an accident of prose.
const minCutOpener = 6

// A Scanner reads the messages of one input. It passes over prose, follows Markdown
// and reasoning tags, and calls a format's reader at each of its openers.
type Scanner struct {
	text    Buffer
	c       Cursor
	openers [256][]opener // by their first byte

	// stops is 1 for a newline and for the first byte of each inline opener. It holds
	// numbers so that eight entries can be ORed and tested at once.
	stops [256]uint8
	// inline and lineStart hold the openers that count amid a line, and at its start.
	inline, lineStart prefixSet

	atLineStart bool // the origin is at a line start that has not been looked at
	inMention   bool // the open inline code span starts with a tag, as in `<dyad-write>`
	sawNUL      bool // the input has been refused for a NUL byte
	reasoned    reasoningState
}

type opener struct {
	Opener
	format string
	read   BlockReader
}

// prefixLength is how many bytes of a text a prefixSet looks at.
const prefixLength = 4

// A prefixSet is a quick filter on how some texts start. For each first byte, it has
// for each later byte of the prefix a bit for its value modulo 64. That keeps it small;
// the price is that has is true for a few other prefixes, which the full comparison then rejects.
type prefixSet [256][prefixLength - 1]uint64

func (s *prefixSet) add(text string) {
	for i := 1; i < prefixLength; i++ {
		allowed := uint64(math.MaxUint64) // any byte may follow a shorter text
		if i < len(text) {
			allowed = 1 << (text[i] % 64)
		}
		s[text[0]][i-1] |= allowed
	}
}

// has reports whether one of the texts may start text, which has prefixLength bytes or more.
func (s *prefixSet) has(text []byte) bool {
	after := &s[text[0]]
	second := after[0] >> (text[1] % 64)
	third := after[1] >> (text[2] % 64)
	fourth := after[2] >> (text[3] % 64)
	return second&third&fourth&1 != 0
}

// NewScanner returns a Scanner that reports the blocks of formats to out. Where
// two formats share an opener, the earlier is asked first.
func NewScanner(formats []Format, out *Output) *Scanner {
	s, ok := spareScanners.Get().(*Scanner)
	if !ok {
		s = new(Scanner)
	}
	s.text = Buffer{Window{limit: out.Limits.Block, foldCRLF: !out.ByteExact}}
	s.c = Cursor{out: out}
	for _, f := range formats {
		read := f.NewReader()
		for _, o := range f.Openers {
			first := o.Text[0]
			s.openers[first] = append(s.openers[first], opener{o, f.Name, read})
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
	s.text.Release()
	for first, openers := range &s.openers {
		clear(openers)
		s.openers[first] = openers[:0]
	}
	*s = Scanner{openers: s.openers}
	spareScanners.Put(s)
}

// Format returns the name of the format whose block is being read, or "".
func (s *Scanner) Format() string { return s.c.format }

// Offset returns how far the message has been read. The edits of one tag are all reported at one offset.
func (s *Scanner) Offset() int64 { return s.c.Offset() }

// Scan reads one message. It returns where that ended, and r's error if it had one.
func (s *Scanner) Scan(r io.Reader) (change.Pos, error) {
	c, out := &s.c, s.c.out
	s.text.reset(r)
	*c = Cursor{Window: &s.text.Window, Limits: out.Limits, Recorded: out.Recorded, out: out}
	s.atLineStart = true
	s.inMention = false
	s.reasoned = reasoningState{changes: out.changes}
	out.beginMessage()
	out.scanned = &s.text
	for !out.Stopped() && c.At(0) != EOF {
		if s.atLineStart {
			s.startLine()
		} else {
			s.continueLine()
		}
	}
	if s.text.Overflowed() { // by a look-ahead of the scanner's own
		c.Abort(c.Pos(), c.Limits.BlockTooLarge())
	}
	if c.wrapper != "" {
		c.CutOff(c.wrapperPos, "", c.wrapper)
	}
	out.scanned = nil
	return c.Pos(), s.text.Err()
}

// startLine passes a line's indentation, and reads what may only stand first on a line.
func (s *Scanner) startLine() {
	c := &s.c
	s.atLineStart = false
	s.endCodeSpan()
	for b := c.At(0); b == ' ' || b == '\t'; b = c.At(0) {
		c.Skip(1)
	}
	if !s.block(true) {
		s.markup(true)
	}
}

// continueLine passes the prose that has arrived, and reads what follows it.
func (s *Scanner) continueLine() {
	c := &s.c
	ahead := c.Buffered()
	n := s.prose(ahead)
	c.Skip(n)
	if n == len(ahead) {
		return
	}
	if ahead[n] == '\n' {
		c.Skip(1)
		s.atLineStart = true
		return
	}
	taken := s.markup(false) || s.block(false)
	if !taken {
		c.Skip(1)
	}
}

// prose returns how many bytes of text certainly start nothing. It stops at a possible
// opener, at the newline before one, or where too little is left to tell.
func (s *Scanner) prose(text []byte) int {
	for i := 0; ; i++ {
		i = s.nextStop(text, i)
		switch {
		case i+prefixLength > len(text):
			return i
		case text[i] != '\n':
			if s.inline.has(text[i:]) {
				return i
			}
		default:
			first := i + 1 // of the next line, after its indentation
			for first < len(text) && (text[first] == ' ' || text[first] == '\t') {
				first++
			}
			if first+prefixLength > len(text) || s.lineStart.has(text[first:]) {
				return i
			}
			s.endCodeSpan()
			i = first - 1 // the loop goes on at first
		}
	}
}

// nextStop returns the index of the first stop in text from i on, or else its length.
func (s *Scanner) nextStop(text []byte, i int) int {
	stops := &s.stops
	for ; i+8 <= len(text); i += 8 {
		t := text[i : i+8]
		// Bit n says whether t[n] is a stop. One test for eight bytes is what makes prose cheap.
		found := stops[t[0]] | stops[t[1]]<<1 | stops[t[2]]<<2 | stops[t[3]]<<3 |
			stops[t[4]]<<4 | stops[t[5]]<<5 | stops[t[6]]<<6 | stops[t[7]]<<7
		if found != 0 {
			return i + bits.TrailingZeros8(found)
		}
	}
	for i < len(text) && stops[text[i]] == 0 {
		i++
	}
	return i
}

// block offers the origin to the formats, and reports whether one took it.
func (s *Scanner) block(lineStart bool) bool {
	c := &s.c
	first := c.At(0)
	if s.inMention || first == EOF {
		return false
	}
	openers := s.openers[first]
	second := EOF // read only when an opener needs it
	for i := range openers {
		o := &openers[i]
		if o.LineStart != lineStart {
			continue
		}
		if len(o.Text) > 1 && second == EOF {
			second = c.At(1)
		}
		mayMatch := len(o.Text) == 1 || int(o.Text[1]) == second
		if mayMatch && s.offer(o) {
			return true
		}
	}
	return false
}

// offer calls o's reader if o stands at the origin, and reports whether that took any text.
func (s *Scanner) offer(o *opener) bool {
	c := &s.c
	matched := c.CommonPrefix(0, o.Text)
	whole := matched == len(o.Text)
	cutOff := !whole && matched >= minCutOpener && c.At(matched) == EOF
	if !whole && !cutOff {
		return false
	}
	start := c.Offset()
	pos := c.Pos()
	c.format = o.format
	if cutOff {
		c.CutOff(pos, "", "what looks like the start of an edit")
	} else {
		o.read(c)
	}
	c.format = ""
	if s.text.Overflowed() {
		c.Abort(pos, c.Limits.BlockTooLarge())
		return true
	}
	if c.Offset() <= start {
		return false
	}
	c.proseStart = c.Offset()
	s.atLineStart = c.buf[c.origin-1] == '\n'
	return true
}
