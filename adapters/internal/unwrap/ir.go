package unwrap

import (
	"github.com/tidwall/gjson"
)

// ir passes on the lines of the IR as they are.
type ir struct{ *Reader }

func newIR(r *Reader) decoder { return ir{r} }

func (d ir) decode(record gjson.Result) { d.emit(Event{Type: IRLine, Text: record.Raw}) }

func (ir) end() {}
