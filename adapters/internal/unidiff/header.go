package unidiff

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/inlay/inlay/parse/change"
)

// A file is one file's part of a diff.
type file struct {
	gitFrom, gitTo   string // the names on the "diff --git" line
	minus, plus      string // the names on the --- and +++ lines
	from, to         string // the paths
	created, deleted bool
	expectsHunks     bool
	indexed          bool // it has an index line
	renamed          bool // it has a "rename to" line
	dissimilar       bool // its similarity index says that the text changes too
	stamped          bool // a diff program has dated the names
	mode             change.Mode
	hunks            []change.Hunk
	refusal          *change.Problem
}

// The starts of the blob ids that an empty or absent file has, in SHA-1 and SHA-256.
var emptyBlobs = []string{"0000000", "e69de29", "473a0f4"}

func (r *reader) gitHeader(f *file) {
	line, n := r.line(0)
	f.gitFrom, f.gitTo = splitNames(strings.TrimSpace(string(line[len("diff --git "):])))
	for r.at = n; ; r.at += n {
		line, n = r.line(r.at)
		if !f.extended(strings.TrimRight(string(line), "\r\n")) {
			return
		}
	}
}

// extended takes one of git's extended header lines.
func (f *file) extended(line string) bool {
	var value string
	is := func(key string) (ok bool) {
		value, ok = strings.CutPrefix(line, key)
		return ok
	}
	switch {
	case is("new file mode "):
		f.created = true
		if f.setMode(value); f.mode == change.Regular {
			f.mode = ""
		}
	case is("new mode "):
		f.setMode(value)
	case is("deleted file mode "):
		f.deleted = true
		if value != "120000" {
			f.checkMode(value)
		}
	case is("rename from "):
		f.from = unquote(value)
	case is("rename to "):
		f.to = unquote(value)
		f.renamed = true
	case is("similarity index "):
		f.dissimilar = strings.TrimSpace(value) != "100%"
	case is("index "):
		f.indexed = true
		ids, mode, _ := strings.Cut(value, " ")
		before, after, _ := strings.Cut(ids, "..")
		f.expectsHunks = f.expectsHunks || before != after && (!isEmptyBlob(before) || !isEmptyBlob(after)) && !f.deleted
		f.checkMode(mode)
	case is("copy from ") || is("copy to "):
		f.refusal = unsupported("a copy")
	case is("GIT binary patch") || is("Binary files "):
		f.refusal = unsupported("a binary patch")
	default:
		return is("old mode ") || is("dissimilarity index ")
	}
	return true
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
	case "120000":
		f.refusal = unsupported("a patch that makes a symlink")
	case "160000":
		f.refusal = unsupported("a patch to a submodule")
	}
}

func (f *file) setMode(mode string) {
	f.checkMode(mode)
	if f.mode = change.Regular; strings.HasSuffix(strings.TrimSpace(mode), "755") {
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

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// remark is what may follow a name with no tab before it: a time, or a word in brackets.
var remark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|\((?i:new|new file|deleted|original|modified|updated|before|after|working copy|revision \d+)\))$`)
})

// sideFolder is a folder that only tells the two sides of a diff apart.
var sideFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^.$|\b(old|new|orig|original|before|after|modified|patched|updated|left|right)\b`)
})

// names reads the --- and +++ lines.
func (r *reader) names(f *file) {
	read := func() (name string, absent bool) {
		line, n := r.line(r.at)
		r.at += n
		name, stamp, _ := strings.Cut(string(line[min(4, len(line)):]), "\t")
		if name = strings.TrimSpace(name); stamp == "" && strings.Contains(name, " ") {
			if at := remark().FindStringIndex(name); at != nil {
				name, stamp = name[:at[0]], strings.TrimSpace(name[at[0]:])
			}
		}
		name, f.stamped = unquote(name), strings.TrimSpace(stamp) != ""
		// diff -N dates an absent file to the epoch.
		return name, name == "/dev/null" || strings.HasPrefix(stamp, "1970-01-01 ") && strings.Contains(stamp, ":00.000000000") || strings.HasPrefix(stamp, "1969-12-31 ")
	}
	var created, deleted bool
	f.minus, created = read()
	f.plus, deleted = read()
	f.created, f.deleted, f.expectsHunks = f.created || created && !deleted, f.deleted || deleted && !created, true
}

// resolve settles the paths, without the prefixes that diff tools add.
func (f *file) resolve() {
	if f.from != "" && f.to != "" {
		return
	}
	real := func(name string) string {
		if name == "/dev/null" {
			return ""
		}
		return name
	}
	before, after := cmp.Or(real(f.minus), f.gitFrom), cmp.Or(real(f.plus), f.gitTo)
	beforeTop, beforeRest, _ := strings.Cut(before, "/")
	afterTop, afterRest, _ := strings.Cut(after, "/")
	switch {
	case beforeTop == "a" && afterTop == "b" && beforeRest != "" && afterRest != "":
		f.from, f.to = beforeRest, afterRest
		return
	case beforeRest == afterRest && beforeTop != afterTop && beforeRest != "" && beforeTop != "" && afterTop != "":
		if f.from = afterRest; !f.stamped && !sideFolder().MatchString(beforeTop) && !sideFolder().MatchString(afterTop) {
			f.refusal = cmp.Or(f.refusal, malformed("the --- and +++ lines name two different files"))
		}
	case before == "" || after == "" || beforeTop == "a" && beforeRest == after || afterTop == "b" && afterRest == before:
		f.from = cmp.Or(strings.TrimPrefix(after, "b/"), strings.TrimPrefix(before, "a/"))
	case strings.HasPrefix(after, before): // f and f.new
		f.from = before
	default: // f.orig and f
		f.from = after
	}
	f.to = f.from
}
