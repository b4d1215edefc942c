package recovery

import (
	"context"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/guard"
)

// Save writes each complete file to its Name below folder, which may exist already. It overwrites
// nothing and follows no symlink, and only its owner can read a secret file. It returns why
// files were left out, by their Path; one that is there with the same text counts as written.
// After an error, some of the files may be there.
func (r *Result) Save(ctx context.Context, folder string) (refused map[string]error, err error) {
	var paths []string
	var files []guard.NewFile
	for i := range r.Files {
		if f := &r.Files[i]; f.Status == Complete {
			paths = append(paths, f.Path)
			files = append(files, guard.NewFile{Path: f.Name, Text: f.Text, Private: f.Secret})
		}
	}
	refusals, err := guard.AddFiles(ctx, folder, files)
	refused = map[string]error{}
	for i, refusal := range refusals {
		if refusal != nil {
			refused[paths[i]] = refusal
		}
	}
	return refused, err
}

// Patch returns the net change to f as a diff that `git apply` accepts, or "" if there is none.
// It reports false if f's text is not known both before its first edit and after its last.
func (f *File) Patch() (patch string, ok bool) {
	if !f.Edited {
		return "", true
	}
	if f.Status == Incomplete || f.original.status == Incomplete {
		return "", false
	}
	before := diff.File{Exists: f.original.status == Complete, Text: f.original.text}
	after := diff.File{Exists: f.Status == Complete, Text: f.Text}
	return diff.Patch(diff.SideOf(f.Name, before), diff.SideOf(f.Name, after)), true
}
