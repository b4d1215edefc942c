// Package refusal is the error that every part of the guard returns when a rule
// says no, as opposed to a failure of the disk or of git. Package guard makes its
// types public.
//
// A message never names a command-line flag. A setting that would lift the
// refusal is given as a [Remedy].
package refusal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Reason is a kind of refusal. It is an error so that errors.Is can look for it.
type Reason string

func (r Reason) Error() string { return string(r) }

// The reasons, which package guard documents.
const (
	UnsafePath Reason = "unsafe_path"
	Excluded   Reason = "excluded"
	Staged     Reason = "staged"
	Stale      Reason = "stale"
	TooLarge   Reason = "too_large"
	NotText    Reason = "not_text"
	Conflict   Reason = "conflict"
	Missing    Reason = "missing"
	Exists     Reason = "exists"
)

// A Remedy is a setting by which the user could lift a refusal.
type Remedy string

// The remedies, which package guard documents.
const (
	AllowStaged   Remedy = "allow_staged"
	RaiseMaxFile  Remedy = "raise_max_block"
	StripPrefix   Remedy = "strip_prefix"
	MakeWritable  Remedy = "make_writable"
	AdmitPath     Remedy = "admit_path"
	Force         Remedy = "force"
	NameRoot      Remedy = "name_root"
	NameSession   Remedy = "name_session"
	NameOutFolder Remedy = "name_out_folder"
)

// A Refusal is one rule saying no.
type Refusal struct {
	Code    Reason `json:"code"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	// Remedy, if set, is how the user could lift the refusal.
	Remedy Remedy `json:"remedy,omitempty"`
}

// A List is an error made of one or more refusals.
type List []Refusal

// New returns a list of one refusal. The path is "" if it is about no one file.
func New(code Reason, path, format string, args ...any) List {
	return List{{Code: code, Path: path, Message: fmt.Sprintf(format, args...)}}
}

// WithRemedy returns a copy of l in which every refusal has the remedy.
func WithRemedy(l List, remedy Remedy) List {
	l = slices.Clone(l)
	for i := range l {
		l[i].Remedy = remedy
	}
	return l
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, r := range l {
		if r.Path == "" {
			lines[i] = fmt.Sprintf("%s: %s", r.Code, r.Message)
		} else {
			lines[i] = fmt.Sprintf("%s: %s: %s", r.Code, r.Path, r.Message)
		}
	}
	return strings.Join(lines, "\n")
}

// Is reports whether target is the [Reason] of one of the refusals.
func (l List) Is(target error) bool {
	reason, ok := target.(Reason)
	return ok && slices.ContainsFunc(l, func(r Refusal) bool { return r.Code == reason })
}

// OrNil returns l as an error, or nil if it is empty.
func OrNil(l List) error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// CheckEach checks every item, and returns all the refusals as one error. It
// stops at the first error that is no refusal, and returns that instead.
func CheckEach[T any](items []T, check func(T) error) error {
	var all List
	for _, item := range items {
		err := check(item)
		if refused, ok := errors.AsType[List](err); ok {
			all = append(all, refused...)
		} else if err != nil {
			return err
		}
	}
	return OrNil(all)
}
