// Package change is inlay's intermediate representation (IR): the one form that
// every edit format is turned into, and the events that carry it.
//
// A [Change] holds all that applying needs, so nothing downstream asks which
// format it came in. The zero value of each rule is the strictest one.
package change

import "unicode/utf8"

// Op is what a change does to its file.
type Op string

// The operations.
const (
	Write       Op = "write"        // Content becomes the whole file
	Append      Op = "append"       // Content goes after the last line
	Prepend     Op = "prepend"      // Content goes before the first line
	Insert      Op = "insert"       // Content goes before line Start
	Replace     Op = "replace"      // Old becomes New
	DeleteLines Op = "delete_lines" // lines Start to End go
	Delete      Op = "delete"       // the file goes; Old, if given, must be its text
	Rename      Op = "rename"       // the file moves to To
	Patch       Op = "patch"        // Hunks apply in order
)

// Place says which occurrence of a search text is meant.
type Place string

// The placement rules.
const (
	Unique Place = ""      // there must be exactly one
	Every  Place = "every" // all of them, and at least one
	First  Place = "first" // the first one after the previous hunk or replacement
	Top    Place = "top"   // the first one in the file; only for Replace
	Near   Place = "near"  // the one on line Start, or else as Roo looks around that line; only for Replace
)

// Span says how a search text lies on the lines of a file.
type Span string

// The spans.
const (
	Substring Span = ""      // anywhere; one that must be unique may not split a word
	Lines     Span = "lines" // whole lines only
	Block     Span = "block" // whole lines, but the first may lack its indentation
)

// Claim says how much a reply vouches for a change that was read from a plain code block. Such a
// block may be a whole file, a part of one, or a quotation. With any Claim but Certain, a Write
// replaces a file only on evidence that it is whole, and a change that only shows what the run's
// other changes do is left out.
type Claim string

// The claims.
const (
	Certain     Claim = ""      // the change is meant to the letter
	ClaimsFile  Claim = "file"  // the text belongs to the file, and may be a mere quotation of it
	ClaimsEdit  Claim = "edit"  // the text changes the file, so it is no quotation
	ClaimsWhole Claim = "whole" // the text is said to be the whole file
)

// Mode is a file mode as git knows it.
type Mode string

// The modes. The zero Mode leaves a file's mode alone.
const (
	Regular    Mode = "644"
	Executable Mode = "755"
)

// A Change is one edit to one file.
type Change struct {
	Format string
	Op     Op
	Path   string
	To     string

	Content string
	Old     string
	New     string
	Hunks   []Hunk

	// Start and End count from 1, in the file as it stood when the turn began.
	// For Replace, Start is only a hint: a match on that line wins.
	Start int
	End   int
	Place Place
	Span  Span
	// Count, if set, is how often the Old of a Replace must occur. All of those
	// occurrences are replaced, whatever Place says.
	Count int

	// Create makes a missing file count as empty.
	Create bool
	// Anywhere lets an Insert that creates its file name any line.
	Anywhere bool
	// Exclusive refuses a Write over different content. An empty file has none.
	Exclusive bool
	// Claim, unless it is Certain, makes the change depend on evidence.
	Claim Claim

	Mode     Mode
	Encoding string
	Backup   bool
	Summary  string

	// Standalone marks a change that is a turn by itself, so that a copy
	// directly after it still counts as a repeat.
	Standalone bool
	// Recorded marks a change that a transcript records as done. It is never
	// taken for a repeat, and its new text is not questioned.
	Recorded bool
	// Base is the [Fingerprint] of the text that the change was recorded on.
	Base string
	// Outside marks a change to a file outside the working folder that its transcript
	// records. Its paths are absolute, and it is listed but never applied.
	Outside bool
	// Rejected marks a change that a transcript records as not made. It too is only listed.
	Rejected bool

	// These are the rules of the tool that made a recorded change.

	// Verbatim gives the file the line endings and byte-order mark of a Write's Content.
	Verbatim bool
	// TakesNewline says that if Old occurs with a newline after it, that newline is part of Old.
	TakesNewline bool
	// FinalNewline says that the file ends in a newline afterwards.
	FinalNewline bool
}

// A Hunk replaces whole lines. Old and New end in a newline unless they are
// empty, or say that the file ends without one.
type Hunk struct {
	Old string
	New string
	// Anchors are lines to find, one after the other, before looking for Old.
	Anchors []string
	// Line is where Old is said to start, before any hunk of the change applied.
	Line  int
	Place Place
	// AtEnd says that Old is the end of the file.
	AtEnd bool
}

// FollowsLink reports whether c acts on the file that a symlink leads to, and not on the link.
func (c *Change) FollowsLink() bool { return c.Op != Delete && c.Op != Rename }

// Size returns the bytes of text that c carries.
func (c *Change) Size() int {
	size := len(c.Path) + len(c.Content) + len(c.Old) + len(c.New) + len(c.Summary)
	for _, h := range c.Hunks {
		size += len(h.Old) + len(h.New)
	}
	return size
}

// EachText reports whether ok holds for every piece of file text in c.
func (c *Change) EachText(ok func(string) bool) bool {
	for _, h := range c.Hunks {
		if !ok(h.Old) || !ok(h.New) {
			return false
		}
		for _, anchor := range h.Anchors {
			if !ok(anchor) {
				return false
			}
		}
	}
	return ok(c.Content) && ok(c.Old) && ok(c.New)
}

// ValidUTF8 reports whether c's names and texts are UTF-8.
func (c *Change) ValidUTF8() bool {
	for _, name := range [...]string{c.Path, c.To, c.Encoding, c.Format, c.Base} {
		if !utf8.ValidString(name) {
			return false
		}
	}
	return c.EachText(utf8.ValidString)
}
