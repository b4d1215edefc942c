package diff_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/internal/diff"
)

func TestPatchText(t *testing.T) {
	a := diff.Side{Path: "old name", Mode: 0o644, Text: "1\n2\n3\n4\n5\n6\n7\n8\n9\n10"}
	b := diff.Side{Path: `new"`, Mode: 0o755, Text: "one\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"}
	const want = `diff --git a/old name "b/new\""
old mode 100644
new mode 100755
rename from old name
rename to "new\""
--- a/old name` + "\t" + `
+++ "b/new\""
@@ -1,4 +1,4 @@
-1
+one
 2
 3
 4
@@ -7,4 +7,4 @@
 7
 8
 9
-10
\ No newline at end of file
+10
`
	if got := diff.Patch(a, b); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := diff.Patch(a, a) + diff.Patch(diff.Side{}, diff.Side{}); got != "" {
		t.Errorf("no change gave %q", got)
	}
}

func randomSides(r *rand.Rand, i int) (a, b diff.Side) {
	name := func(side string) string {
		forms := []string{"%s%d", "in a folder/%s %d", `%s"%d"`, `%s\%d`, "é/日本%s%d", "%s b/%d", "%s\t%d", "%s%d ",
			`%s "%d`}
		return fmt.Sprintf(forms[r.IntN(len(forms))], side, i)
	}
	modes := []fs.FileMode{0o644, 0o644, 0o755}
	a = diff.Side{Path: name("a"), Mode: modes[r.IntN(3)]}
	b = diff.Side{Path: a.Path, Mode: modes[r.IntN(3)]}
	a.Text, b.Text = randomPair(r, r.IntN(40))
	switch r.IntN(12) {
	case 0:
		b.Text = a.Text
	case 1: // UTF-16, where a line ends in the middle of a character
		wide := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
		a.Text, b.Text = wide(a.Text), wide(b.Text)
	case 2:
		a.Mode, a.Text = fs.ModeSymlink, "target"
	}
	switch r.IntN(6) {
	case 0:
		a = diff.Side{}
	case 1:
		b = diff.Side{}
	case 2:
		b.Path = name("b")
	}
	return a, b
}

func TestGitAppliesPatches(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git, and Unix modes and names")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	r, root := rand.New(rand.NewPCG(1, 0)), t.TempDir()
	want := map[string]diff.Side{}
	var patch strings.Builder
	for i := range 600 {
		a, b := randomSides(r, i)
		patch.WriteString(diff.Patch(a, b))
		if b.Path != "" {
			want[b.Path] = b
		}
		name := filepath.Join(root, a.Path)
		must(os.MkdirAll(filepath.Dir(name), 0o755))
		if a.Mode == fs.ModeSymlink {
			must(os.Symlink(a.Text, name))
		} else if a.Path != "" {
			must(os.WriteFile(name, []byte(a.Text), a.Mode))
		}
	}

	git := exec.CommandContext(t.Context(), "git", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = root, strings.NewReader(patch.String())
	git.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(root)}
	if out, err := git.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("git apply: %v\n%s", err, out)
	}

	must(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(err)
		data, err := os.ReadFile(filepath.Join(root, name))
		if b, ok := want[name]; !ok || string(data) != b.Text || info.Mode()&0o100 != b.Mode&0o100 {
			t.Errorf("%q: got %v %q, want %+v", name, info.Mode(), data, b)
		}
		delete(want, name)
		return err
	}))
	for name := range want {
		t.Errorf("%q is missing", name)
	}
}
