package parse

import (
	"cmp"

	"github.com/inlay/inlay/parse/change"
)

// Options say how a reply is read.
type Options struct {
	Strict    bool // a repair is a problem
	ByteExact bool // CRLF stays CRLF
	Each      bool // every turn is a run of its own
	Limits    Limits
}

// Limits bound what one input may cost. A zero field means its default.
type Limits struct {
	Block   int // bytes of one block, record or target file: 64 MiB
	Total   int // bytes of all the changes of a run: 1 GiB
	Changes int // changes of a run: 100,000
	Depth   int // nesting of JSON: 1,000
}

// OrDefault fills the zero fields of l.
func (l Limits) OrDefault() Limits {
	return Limits{
		Block:   cmp.Or(l.Block, 64<<20),
		Total:   cmp.Or(l.Total, 1<<30),
		Changes: cmp.Or(l.Changes, 100_000),
		Depth:   cmp.Or(l.Depth, 1000),
	}
}

// BlockTooLarge returns the problem of a block or record beyond the limit.
func (l Limits) BlockTooLarge() *change.Problem {
	return tooLarge(change.RaiseMaxBlock, "this block is longer than %d bytes; split it", l.Block)
}

// TooDeep returns the problem of JSON that is nested beyond the limit.
func (l Limits) TooDeep() *change.Problem {
	return tooLarge(change.RaiseMaxDepth, "this JSON is nested more than %d deep", l.Depth)
}

func tooLarge(remedy change.Remedy, format string, limit int) *change.Problem {
	return change.Problemf(change.TooLarge, format, limit).With(remedy)
}
