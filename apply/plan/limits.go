package plan

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// size returns the bytes that f's document would take on disk. It is exact for
// UTF-8, and close for other encodings.
func (f *file) size() int64 {
	d := f.doc
	if f.codec.name == utf16Name {
		return 2 * int64(d.Chars(0, d.Len())+d.carriageReturns())
	}
	return int64(d.Len() + d.carriageReturns())
}

// sizeOf returns the bytes that a text would take in f.
func (f *file) sizeOf(text string) int64 {
	if f.doc.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return int64(len(f.codec.encode(text)) - len(f.codec.bom))
}

// growthTo returns by how much f would have grown, at a size, since it was read.
// A file that shrinks frees nothing, since its old text is held too.
func (f *file) growthTo(size int64) int64 {
	if f.origin != nil {
		size -= int64(len(f.origin.before.Text))
	}
	return max(size, 0)
}

// admit reports whether f may come to have a size, or else why not.
func (p *Planner) admit(f *file, size int64) bool {
	switch {
	case size > int64(p.MaxFile) && f.growthTo(size) > 0:
		p.refuseTooLarge()
	case p.growth-f.growth+f.growthTo(size) > p.MaxTotal:
		p.refuse(change.TooLarge, "the files of this run would grow by more than %d bytes in all; "+
			"raise --max-total if that is meant", p.MaxTotal)
	default:
		return true
	}
	return false
}

// charge counts f, at a size, against MaxTotal.
func (p *Planner) charge(f *file, size int64) {
	p.growth -= f.growth
	f.growth = f.growthTo(size)
	p.growth += f.growth
}

func (p *Planner) refuseTooLarge() {
	p.refuse(change.TooLarge, "the file would grow beyond %d bytes; raise --max-block if that is meant", p.MaxFile)
}
