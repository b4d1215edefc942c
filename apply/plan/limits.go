package plan

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// size returns the bytes that f's document would take on disk. It is exact for
// UTF-8, and close for other encodings.
func (f *file) size() int64 {
	d := f.doc
	if f.codec.IsUTF16() {
		return 2 * int64(d.Chars()+d.carriageReturns())
	}
	return int64(d.Len() + d.carriageReturns())
}

// sizeOf returns the bytes that a text would take in f.
func (f *file) sizeOf(text string) int64 {
	if f.doc.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return int64(len(f.codec.Encode(text)) - len(f.codec.BOM))
}

// growthTo returns by how much f would have grown, at a size, since it was read.
// A file that shrinks frees nothing, since its old text is held too.
func (f *file) growthTo(size int64) int64 {
	if f.origin != nil {
		size -= int64(len(f.origin.before.Text))
	}
	return max(size, 0)
}

// checkSize returns a problem if f would be too large at a size.
func (p *Planner) checkSize(f *file, size int64) *change.Problem {
	growth := f.growthTo(size)
	if size > int64(p.opts.MaxFile) && growth > 0 {
		return p.fileTooLarge()
	}
	if p.growth-f.growth+growth > p.opts.MaxTotal {
		return change.Problemf(change.TooLarge,
			"the files of this run would grow by more than %d bytes in all", p.opts.MaxTotal).With(change.RaiseMaxTotal)
	}
	return nil
}

// recordSize counts f, at a size, against MaxTotal.
func (p *Planner) recordSize(f *file, size int64) {
	p.growth -= f.growth
	f.growth = f.growthTo(size)
	p.growth += f.growth
}

func (p *Planner) fileTooLarge() *change.Problem {
	return change.Problemf(change.TooLarge, "the file would grow beyond %d bytes", p.opts.MaxFile).
		With(change.RaiseMaxBlock)
}
