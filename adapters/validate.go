package adapters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/unwrap"

	"github.com/inlay/inlay/parse/envelope"
)

// An OptionError says that some options are wrong, alone or together.
type OptionError struct {
	// Fields are the names of the options, such as "Each" and "Turns".
	Fields []string
	Reason string
}

func (e *OptionError) Error() string { return strings.Join(e.Fields, " and ") + ": " + e.Reason }

// Validate returns an [*OptionError] if o cannot be used.
func (o *Options) Validate() error {
	limits := o.Limits
	switch {
	case o.Input != "" && !slices.Contains(envelope.Kinds(), o.Input):
		reason := fmt.Sprintf("there is no kind %q; the kinds are %s", o.Input, unwrap.KindNames())
		return &OptionError{[]string{"Input"}, reason}
	case !o.Turns.valid():
		return &OptionError{[]string{"Turns"}, "turns count from 1, and a range cannot end before it starts"}
	case o.Each && o.Turns != Turns{}:
		reason := "one chooses turns within a run, and the other makes every turn a run; drop one of them"
		return &OptionError{[]string{"Turns", "Each"}, reason}
	case min(limits.Block, limits.Total, limits.Changes, limits.Depth) < 0:
		return &OptionError{[]string{"Limits"}, "a limit cannot be negative; 0 stands for its default"}
	}
	for _, f := range o.Formats {
		if err := f.Validate(); err != nil {
			return &OptionError{[]string{"Formats"}, err.Error()}
		}
	}
	return nil
}
