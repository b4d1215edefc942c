package pack

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Equal ids mean equal bytes, in the commit and in every tree below it.
func TestSnapshotHasGitsID(t *testing.T) {
	repo := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir = repo
		cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
		cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
			cmd.Env = append(cmd.Env, role+"_NAME=inlay", role+"_EMAIL=inlay@local.invalid", role+"_DATE=1700000000 -0330")
		}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return strings.TrimSpace(string(out))
	}
	git("init", "-q")
	blob := BlobID("text")
	var files []File
	for _, f := range []struct {
		path, inGit string
		mode        fs.FileMode
	}{
		{"a/b/c é", "100644", 0o600}, {"a.txt", "100755", 0o750}, {"a0", "120000", fs.ModeSymlink}, {"a/z", "100644", 0o644},
	} {
		files = append(files, File{Path: f.path, Mode: f.mode, Blob: blob})
		git("update-index", "--add", "--cacheinfo", fmt.Sprintf("%s,%s,%s", f.inGit, blob, f.path))
	}
	tree := git("write-tree", "--missing-ok")
	first := git("commit-tree", "-m", "subject", tree)
	second := git("commit-tree", "-m", "subject", "-p", first, tree)
	when := time.Unix(1700000000, 0).In(time.FixedZone("", -210*60))
	for parent, want := range map[string]string{"": first, first: second} {
		if got, err := new(Pack).Snapshot(files, "subject", parent, when); got != want || err != nil {
			t.Errorf("with the parent %q: got %s, %v; want %s", parent, got, err, want)
		}
	}
}

func TestTreeThatIsCutShort(t *testing.T) {
	want := []treeEntry{{mode: filemode.Dir, name: "a b", id: plumbing.NewHash(BlobID(""))}}
	data := encodeTree(want)
	if got, err := decodeTree(data); !slices.Equal(got, want) || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for size := 1; size < len(data); size++ {
		if got, err := decodeTree(data[:size]); err == nil {
			t.Errorf("%d bytes give %v", size, got)
		}
	}
}
