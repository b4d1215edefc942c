//go:build unix

package pathrules

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/worktree"
)

func TestQuickSearchIsBounded(t *testing.T) {
	top := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for i := range 10 * quickFolders {
		must(os.Mkdir(filepath.Join(top, strconv.Itoa(i)), 0o700))
	}
	must(os.MkdirAll(filepath.Join(top, "z/far"), 0o700))
	must(os.Symlink("far/values", filepath.Join(top, "z/.env")))
	top, err := worktree.RealPath(top)
	must(err)
	tree, err := worktree.Open(git.Repo{Top: top, Dir: filepath.Join(top, ".git")}, top)
	must(err)
	defer func() { _ = tree.Close() }()
	rules, err := New(tree, "")
	must(err)

	if !rules.HoldsSecret("z/far/values") {
		t.Error("the link in a folder above the file was not found")
	}
	// Beyond the quick search, only z and z/far are listed.
	if got, want := len(rules.links.subfolders), quickFolders+2; got != want {
		t.Errorf("%d folders were searched, want %d", got, want)
	}
}
