package unidiff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse/change"
)

// A file is one file's part of a diff.
type file struct {
	gitFrom, gitTo   string // the names on the "diff --git" line
	minus, plus      string // the names on the --- and +++ lines
	from, to         string // the paths
	created, deleted bool
	expectsHunks     bool // its header says that the text changes
	indexed          bool // it has an index line
	renamed          bool // it has a "rename to" line
	dissimilar       bool // its similarity index says that the text changes too
	stamped          bool // a diff program has dated the names
	hasCR            bool // a line of a hunk has a CR that the scanner had taken
	mode             change.Mode
	hunks            []change.Hunk
	refusal          *change.Problem // why the header cannot be applied
}

// The starts of the blob ids that an empty or absent file has, in SHA-1 and SHA-256.
var emptyBlobs = []string{"0000000", "e69de29", "473a0f4"}

// The modes that git gives to what is not a file.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// gitHeader reads the "diff --git" line at the origin, and the extended header after it.
func (r *reader) gitHeader(f *file) {
	line, size := r.line(0)
	f.gitFrom, f.gitTo = splitNames(strings.TrimSpace(string(line[len("diff --git "):])))
	for {
		r.at += size
		line, size = r.line(r.at)
		if !f.extended(strings.TrimRight(string(line), "\r\n")) {
			return
		}
	}
}

// extendedHeaders are the lines that git may put after "diff --git", by how they start.
var extendedHeaders = []struct {
	start string
	take  func(f *file, value string)
}{
	{"index ", (*file).takeIndex},
	{"old mode ", func(*file, string) {}},
	{"new mode ", (*file).setMode},
	{"new file mode ", (*file).takeNewFile},
	{"deleted file mode ", (*file).takeDeletedFile},
	{"rename from ", func(f *file, name string) { f.from = unquote(name) }},
	{"rename to ", (*file).takeRenameTo},
	{"similarity index ", func(f *file, percent string) { f.dissimilar = strings.TrimSpace(percent) != "100%" }},
	{"dissimilarity index ", func(*file, string) {}},
	{"copy from ", refuseAs("a copy")},
	{"copy to ", refuseAs("a copy")},
	{"GIT binary patch", refuseAs("a binary patch")},
	{"Binary files ", refuseAs("a binary patch")},
}

// extended takes one of git's extended header lines, and reports false for any other line.
func (f *file) extended(line string) bool {
	for _, header := range extendedHeaders {
		if value, ok := strings.CutPrefix(line, header.start); ok {
			header.take(f, value)
			return true
		}
	}
	return false
}

func refuseAs(what string) func(*file, string) {
	return func(f *file, _ string) { f.refusal = unsupported(what) }
}

func (f *file) takeNewFile(mode string) {
	f.created = true
	f.setMode(mode)
	if f.mode == change.Regular { // a new file is that anyway
		f.mode = ""
	}
}

func (f *file) takeDeletedFile(mode string) {
	f.deleted = true
	if mode != symlinkMode { // a symlink may be deleted, though not made
		f.checkMode(mode)
	}
}

func (f *file) takeRenameTo(name string) {
	f.to = unquote(name)
	f.renamed = true
}

// takeIndex takes the blob ids and the mode, as in "83db48f..bf269f4 100644".
func (f *file) takeIndex(value string) {
	f.indexed = true
	ids, mode, _ := strings.Cut(value, " ")
	before, after, _ := strings.Cut(ids, "..")
	bothEmpty := isEmptyBlob(before) && isEmptyBlob(after)
	if before != after && !bothEmpty && !f.deleted {
		f.expectsHunks = true
	}
	f.checkMode(mode)
}

func isEmptyBlob(id string) bool {
	for _, start := range emptyBlobs {
		if strings.HasPrefix(id, start) {
			return true
		}
	}
	return false
}

func (f *file) checkMode(mode string) {
	switch strings.TrimSpace(mode) {
	case symlinkMode:
		f.refusal = unsupported("a patch that makes a symlink")
	case submoduleMode:
		f.refusal = unsupported("a patch to a submodule")
	}
}

func (f *file) setMode(mode string) {
	f.checkMode(mode)
	f.mode = change.Regular
	if strings.HasSuffix(strings.TrimSpace(mode), "755") {
		f.mode = change.Executable
	}
}

// splitNames reads "a/x b/x". With spaces in it, that is sure only if both
// names are the same; a rename gives them again on lines of their own.
func splitNames(both string) (from, to string) {
	if quoted, err := strconv.QuotedPrefix(both); err == nil {
		return unquote(quoted), unquote(strings.TrimSpace(both[len(quoted):]))
	}
	if half := len(both) / 2; len(both)%2 == 1 && both[half] == ' ' {
		return both[:half], both[half+1:]
	}
	from, to, _ = strings.Cut(both, " ")
	return from, unquote(to)
}

// unquote reads a name as git quotes it, or as a model does. In `b\new.txt` the backslash
// ends a folder, with or without quotes: git would have written "b/".
func unquote(name string) string {
	bare := pathline.Unwrap(name)
	if strings.HasPrefix(bare, `a\`) || strings.HasPrefix(bare, `b\`) {
		return strings.ReplaceAll(bare, `\`, "/")
	}
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return bare
}

// nullNames are how models misspell /dev/null.
var nullNames = []string{
	"dev/null", "a/dev/null", "b/dev/null", "a//dev/null", "b//dev/null", `\dev\null`, "NUL", "nul",
}

// remark is what may follow a name with no tab before it: a time, or a word in brackets.
var remark = sync.OnceValue(func() *regexp.Regexp {
	const (
		date = `\d{4}-\d\d-\d\d \d\d:\d\d.*`
		word = `\((?i:new|new file|deleted|original|modified|updated|before|after|working copy|revision \d+)\)`
	)
	return regexp.MustCompile(` +(` + date + `|` + word + `)$`)
})

// sideFolder is a folder that only tells the two sides of a diff apart.
var sideFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^.$|\b(old|new|orig|original|before|after|modified|patched|updated|left|right)\b`)
})

// names reads the --- and +++ lines.
func (r *reader) names(f *file) {
	minus, minusStamp := r.name()
	plus, plusStamp := r.name()
	switch minusNull, plusNull := slices.Contains(nullNames, minus), slices.Contains(nullNames, plus); {
	case minusNull && !plusNull && plus != "/dev/null":
		minus = "/dev/null"
	case plusNull && !minusNull && minus != "/dev/null":
		plus = "/dev/null"
	}
	f.minus = minus
	f.plus = plus
	f.stamped = strings.TrimSpace(plusStamp) != ""
	f.expectsHunks = true
	if plus == "" && f.stamped { // a tab came before the name, which may be /dev/null
		f.refusal = cmp.Or(f.refusal, malformed("the +++ line names no file"))
	}
	absentBefore := isAbsent(minus, minusStamp)
	absentAfter := isAbsent(plus, plusStamp)
	if absentBefore && !absentAfter {
		f.created = true
	}
	if absentAfter && !absentBefore {
		f.deleted = true
	}
}

// name reads one --- or +++ line. The stamp is the time or remark after the name.
func (r *reader) name() (name, stamp string) {
	line, size := r.line(r.at)
	r.at += size
	text := string(line[min(len("--- "), len(line)):])
	name, stamp, _ = strings.Cut(text, "\t")
	name = strings.TrimSpace(name)
	if stamp == "" && strings.Contains(name, " ") {
		if at := remark().FindStringIndex(name); at != nil {
			stamp = strings.TrimSpace(name[at[0]:])
			name = name[:at[0]]
		}
	}
	return unquote(name), stamp
}

// isAbsent reports whether one side of a diff is no file. Git names it /dev/null,
// and diff -N dates it to the Unix epoch, in local time.
func isAbsent(name, stamp string) bool {
	epochEast := strings.HasPrefix(stamp, "1970-01-01 ") && strings.Contains(stamp, ":00.000000000")
	epochWest := strings.HasPrefix(stamp, "1969-12-31 ")
	return name == "/dev/null" || epochEast || epochWest
}

func unlessDevNull(name string) string {
	if name == "/dev/null" {
		return ""
	}
	return name
}

// resolve settles the paths, without the prefixes that diff tools add.
func (f *file) resolve() {
	if f.from != "" && f.to != "" { // the rename lines gave them
		return
	}
	before := cmp.Or(unlessDevNull(f.minus), f.gitFrom)
	after := cmp.Or(unlessDevNull(f.plus), f.gitTo)
	beforeTop, beforeRest, _ := strings.Cut(before, "/")
	afterTop, afterRest, _ := strings.Cut(after, "/")
	inFolders := beforeTop != "" && afterTop != "" && beforeRest != "" && afterRest != ""
	onlyBeforePrefixed := beforeTop == "a" && beforeRest == after
	onlyAfterPrefixed := afterTop == "b" && afterRest == before
	switch {
	case inFolders && beforeTop == "a" && afterTop == "b":
		f.from = beforeRest
		f.to = afterRest
		return
	case inFolders && beforeTop != afterTop && beforeRest == afterRest: // old/f and new/f
		f.from = afterRest
		areSides := f.stamped || sideFolder().MatchString(beforeTop) || sideFolder().MatchString(afterTop)
		if !areSides {
			f.refusal = cmp.Or(f.refusal, malformed("the --- and +++ lines name two different files"))
		}
	case before == "" || after == "" || onlyBeforePrefixed || onlyAfterPrefixed:
		f.from = cmp.Or(strings.TrimPrefix(after, "b/"), strings.TrimPrefix(before, "a/"))
	case strings.HasPrefix(after, before): // f and f.new
		f.from = before
	case afterTop == "b" && afterRest != "" && beforeTop != "b": // as with a misspelt /dev/null
		f.from = afterRest
		f.refusal = cmp.Or(f.refusal, malformed("the --- and +++ lines name two different files"))
	default: // f.orig and f
		f.from = after
	}
	f.to = f.from
}
