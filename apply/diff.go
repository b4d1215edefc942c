package apply

import (
	"strings"

	"github.com/inlay/inlay/apply/internal/diff"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/guard"
)

// Diff returns edits, such as those of [guard.Guard.Show], as a diff that git can apply.
func Diff(edits []guard.Edit) string {
	var patches strings.Builder
	for _, e := range edits {
		before := diff.SideOf(e.Path, diff.File(e.Before))
		after := diff.SideOf(e.Path, diff.File(e.After))
		patches.WriteString(diff.Patch(before, after))
	}
	return patches.String()
}

// Stat returns what each edit does to its file, and how many lines it adds and removes.
func Stat(edits []guard.Edit) []File {
	files := make([]File, len(edits))
	for i, e := range edits {
		f := File{Path: e.Path, Action: plan.Modified}
		if !e.Before.Exists {
			f.Action = plan.Created
		} else if !e.After.Exists {
			f.Action = plan.Deleted
		}
		f.Added, f.Removed = diff.Count(e.Before.Text, e.After.Text)
		files[i] = f
	}
	return files
}
