//go:build unix

package ignore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	folders = []string{"", "a/", "b/", "ab/", "a/b/", "a/a/", "b/a/", "a/b/a/"}
	names   = []string{"c", "ac", "a.c", "A", "1", "-", "]", "!", "#", "*", "c ", `\`, "é"}
	pieces  = []string{
		"a", "a", "b", "b", "c", "c", "/", "/", "/", "*", "*", "**", "**/", "/**", "?", ".", " ", "é", "A",
		"!", "#", "-", "[", "]", `\`, `\ `, `\*`, `\/`,
		"[a-c]", "[!a]", "[^b]", "[]a]", "[a-]", "[c-a]", `[\]]`, "[a/]",
		"[[:alpha:]]", "[[:digit:][:upper:]]", "[[:punct:]]", "[[:no:]]", "[[:a]",
	}
)

func randomLine(r *rand.Rand) string {
	line := []string{"", "", "", "!", "/"}[r.IntN(5)]
	for range 1 + r.IntN(4) {
		line += pieces[r.IntN(len(pieces))]
	}
	// Old versions of git take "a**/b" for "a" and then "**/b", against their manual.
	i := strings.IndexAny(line, `*?[\`)
	if i > 0 && strings.HasPrefix(line[i:], "**") && line[i-1] != '/' && line[:i] != "!" {
		return randomLine(r)
	}
	return line + []string{"\n", "\n", "\n", "/\n", "\r\n"}[r.IntN(5)]
}

// Each set of patterns is the .gitignore of a folder of its own, so one git answers for all.
func TestAgreesWithGit(t *testing.T) {
	root := t.TempDir()
	r := rand.New(rand.NewPCG(1, 2))
	sets := []string{"c\n!a/\n", "a/\n!a/c\n", "a/*\n!a/c\n", "*\n!*/\n!*.c\n", "a/**/c\n"}
	for len(sets) < 600 {
		set := ""
		for range 1 + r.IntN(5) {
			set += randomLine(r)
		}
		sets = append(sets, set)
	}
	var paths []string
	for _, folder := range folders {
		for _, name := range append(names, "a", "b") {
			paths = append(paths, folder+name)
		}
	}
	// Only "a" is on the disk, so git takes every other path for a file.
	var input strings.Builder
	for i, set := range sets {
		home := filepath.Join(root, fmt.Sprint(i))
		if err := os.MkdirAll(filepath.Join(home, "a"), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(home, ".gitignore"), []byte(set), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, p := range paths {
			fmt.Fprintf(&input, "%d/%s\x00", i, p)
		}
	}
	git := exec.Command("sh", "-ec", "git init -q; git -c core.ignoreCase=false check-ignore --no-index -z --stdin")
	git.Dir = root
	git.Stdin = strings.NewReader(input.String())
	git.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	ignored := slices.Sorted(strings.SplitSeq(string(out), "\x00"))
	for i, set := range sets {
		rules := Parse(set, false)
		for _, p := range paths {
			if _, want := slices.BinarySearch(ignored, fmt.Sprint(i, "/", p)); rules.Match(p, p == "a") != want {
				t.Errorf("patterns %q, path %q: git says %v", set, p, want)
				break
			}
		}
	}
}

func TestAnyCase(t *testing.T) {
	if !Parse("*.pem", true).Match("keys/A.PEM", false) || Parse("*.pem", false).Match("A.PEM", false) {
		t.Error("case counts unless anyCase is set")
	}
}
