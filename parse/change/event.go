package change

import "fmt"

// Pos is a place in the input. Line and Column count from 1 and Offset from 0;
// Column and Offset count bytes of UTF-8. For text that came wrapped in JSON it
// is the place of the record that held it.
type Pos struct {
	Line   int   `json:"line"`
	Column int   `json:"column"`
	Offset int64 `json:"offset"`
}

// An Event is one thing that reading found. Exactly one of its pointers is set,
// or End is true.
type Event struct {
	Source string // the input's name, with the conversation's if it holds several
	Turn   int    // counts from 1
	Pos
	Provenance
	// Folder is the recorded working folder that a change's paths start from. Like
	// FileText, it is given only to a caller who asks for the recorded texts.
	Folder string

	Change   *Change
	Proposal *Proposal
	Note     *Note
	Problem  *Problem
	Meta     *Meta
	FileText *FileText
	Effect   *Effect
	End      bool // the run is over
}

// Keep appends e to the events of a run. A Void note first takes away the events
// that it cancels.
func Keep(run []Event, e Event) []Event {
	if e.Note != nil && e.Note.Code == Void {
		for len(run) > 0 && run[len(run)-1].Turn >= e.Note.Since {
			run = run[:len(run)-1]
		}
	}
	return append(run, e)
}

// A Proposal is something the model asked for that is not a file edit. It is
// reported and never run.
type Proposal struct {
	Kind       string
	Command    string
	Dangerous  bool
	Attributes Attributes
	// Rated says that the reply stated whether this is dangerous. If not, Dangerous tells nothing.
	Rated bool
	// CallID is the id of the tool call, if this is one.
	CallID string
}

// Attributes are a proposal's named values, in the order written. In JSON they
// are one object.
type Attributes []Attribute

// An Attribute is a name and its value.
type Attribute struct{ Name, Value string }

// Get returns the value of the named attribute, and whether there is one.
func (as Attributes) Get(name string) (string, bool) {
	for _, a := range as {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

// Value returns the value of the named attribute, or "".
func (as Attributes) Value(name string) string {
	value, _ := as.Get(name)
	return value
}

// Meta is what a reply says about itself.
type Meta struct {
	Summary  string
	FollowUp string
	// More says that further parts of the reply are to come. So does a FollowUp.
	More bool
}

// Code names a kind of problem or note. It is an error, so that
// errors.Is(err, change.NoMatch) finds a problem of that kind.
type Code string

func (c Code) Error() string { return string(c) }

// Problems with the input.
const (
	Truncated     Code = "truncated"
	Malformed     Code = "malformed"
	TooLarge      Code = "too_large"
	ProviderError Code = "provider_error"
)

// Problems with the fit.
const (
	NoMatch     Code = "no_match"
	Ambiguous   Code = "ambiguous"
	OutOfRange  Code = "out_of_range"
	Missing     Code = "missing"
	Exists      Code = "exists"
	Conflict    Code = "conflict"
	Duplicate   Code = "duplicate"
	Placeholder Code = "placeholder"
	Snippet     Code = "snippet"
	Artifact    Code = "artifact"
	Syntax      Code = "syntax"
	BadEncoding Code = "encoding"
	NotText     Code = "not_text"
)

// Problems that the guard finds.
const (
	UnsafePath  Code = "unsafe_path"
	Excluded    Code = "excluded"
	Staged      Code = "staged"
	Stale       Code = "stale"
	CheckFailed Code = "check_failed"
)

// Notes.
const (
	Repaired Code = "repaired"
	Tolerant Code = "tolerant"
	Repeat   Code = "repeat"
	Void     Code = "void"
	Skipped  Code = "skipped"
	Info     Code = "info"
	// Unreplayable is for a recorded edit whose record does not show what it did, as that of a notebook's
	// cell. The other edits can be listed and recovered, but planning makes this note a problem.
	Unreplayable Code = "unreplayable"
)

// A Problem is a reason to refuse a run.
type Problem struct {
	Code Code   `json:"code"`
	Path string `json:"path,omitempty"`
	Pos
	Message string `json:"message"`
	// Remedy, if set, is how the user could lift the problem.
	Remedy Remedy `json:"remedy,omitempty"`
	// ForUser says that the fault is not in what the model wrote, so the model is not told.
	ForUser bool `json:"for_user,omitempty"`
	// Candidates are the lines of the file where an ambiguous text occurs.
	Candidates []int `json:"candidates,omitempty"`
	// CallID is the id of the tool call that the problem is with, if there is one.
	CallID string `json:"call_id,omitempty"`
}

// Problemf returns a problem that has no place yet.
func Problemf(code Code, format string, args ...any) *Problem {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

// With gives p a remedy, and returns p.
func (p *Problem) With(remedy Remedy) *Problem {
	p.Remedy = remedy
	return p
}

// Is reports whether target is p's code.
func (p *Problem) Is(target error) bool { return target == p.Code }

func (p *Problem) Error() string {
	if p.Path == "" {
		return fmt.Sprintf("line %d: %s: %s", p.Line, p.Code, p.Message)
	}
	return fmt.Sprintf("line %d: %s: %s: %s", p.Line, p.Code, p.Path, p.Message)
}

// A Note is something that inlay tolerated or left out.
type Note struct {
	Code Code   `json:"code"`
	Path string `json:"path,omitempty"`
	Pos
	Message string `json:"message"`
	// Remedy, if set, is how the user could have had it otherwise.
	Remedy Remedy `json:"remedy,omitempty"`
	// Since is, for a Void note, the first turn whose events no longer count.
	Since int `json:"since_turn,omitempty"`
	// CallID is the id of the tool call that the note is about, if there is one.
	CallID string `json:"call_id,omitempty"`
	// Unplaced is an edit that the reply shows, but does not give in a form that can be applied. It
	// may have no Path. If the run would be incomplete without it, planning makes the note a problem.
	Unplaced *Change `json:"-"`
}

// Strict returns the problem that n is in a strict run, or nil if it stays a note.
func (n *Note) Strict() *Problem {
	if n.Code == Skipped || n.Code == Info {
		return nil
	}
	return &Problem{Code: n.Code, Path: n.Path, Pos: n.Pos, Message: n.Message, Remedy: DropStrict, CallID: n.CallID}
}
