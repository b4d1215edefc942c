//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func raceShell(t *testing.T, root, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = root
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

const (
	raceCommitAll = "git init -q; git config maintenance.auto false; git config user.name T; " +
		"git config user.email t@example.invalid; git add -A; git commit -qm first"
	raceFsck = "git fsck --strict; git --git-dir .git/.guarded-edit fsck --strict"
)

func TestRaceOf24ProcessesOnOneFile(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setUp, flag string }{
		"repository":    {raceCommitAll, "--commit=false"},
		"no repository": {"true", "--commit=false"},
		"commit":        {"true", "--commit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, want := t.TempDir(), ""
			original := raceShell(t, root, "seq 10 33 | sed 's/^/old /' | tee file;"+c.setUp)
			var runs []*exec.Cmd
			for line := range strings.Lines(original) {
				edited := strings.Replace(line, "old", "new", 1)
				cmd := inlayIn(t, root, "apply", c.flag)
				cmd.Stdin, cmd.Stderr = strings.NewReader(
					raceSwap("file", strings.TrimSpace(line), strings.TrimSpace(edited)),
				), &strings.Builder{}
				noError(t, cmd.Start())
				runs, want = append(runs, cmd), want+edited
			}
			for _, cmd := range runs {
				if err := cmd.Wait(); err != nil {
					t.Errorf("%v: %s", err, cmd.Stderr)
				}
			}
			if got := raceShell(t, root, "cat file"); got != want || len(runs) != 24 {
				t.Fatalf("edits were lost:\n%s", got)
			}
			raceShell(t, root, strings.Repeat("inlay undo;", len(runs))+raceFsck)
			if got := raceShell(t, root, "cat file; git diff --cached; LC_ALL=C ls -A"); got != original+".git\nfile\n" {
				t.Fatalf("after undoing them all:\n%s", got)
			}
		})
	}
}

// killState is the tree, the user's staging, and what is on the branch.
func killState(t *testing.T, root string) map[string]string {
	t.Helper()
	state := map[string]string{"git": raceShell(t, root, "git status --porcelain=v2 -uall; git log --format=%T; "+
		"find .git -name '*.lock' -o -name journal -o -name scratch")}
	noError(t, filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.Name() == ".git" {
			return filepath.SkipDir
		}
		text, _ := os.ReadFile(name) // a folder has none
		state[name[len(root):]] = string(text)
		return err
	}))
	return state
}

// The delays only spread the kills over a run: any moment must give a whole tree.
func TestKillAtRandomMoments(t *testing.T) {
	t.Parallel()
	reply := ""
	for i := range 20 {
		reply += raceSwap(fmt.Sprint("file", i), "old", "new") +
			fmt.Sprintf("<proposed_file_replace file_path=\"new/%d/file\">\nnew\n</proposed_file_replace>\n", i)
	}
	for name, c := range map[string]struct{ setUp, args string }{
		"apply":       {"true", "apply ../reply"},
		"commit":      {"true", "apply --commit ../reply"},
		"undo":        {"inlay apply ../reply", "undo"},
		"undo commit": {"inlay apply --commit ../reply", "undo"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			root := filepath.Join(home, "root")
			noError(t, os.WriteFile(filepath.Join(home, "reply"), []byte(reply), 0o666))
			raceShell(t, home, "mkdir start; cd start; for i in $(seq 0 21); do echo old >file$i; done;"+raceCommitAll+
				"; echo more | tee -a file0 file20 file21; git add file20; "+
				"inlay guard pre earlier --no-commit -- earlier; inlay guard post earlier;"+c.setUp)
			// start returns once the run has written its journal, or has ended.
			start := func() (*os.Process, chan error) {
				raceShell(t, home, "rm -rf root; cp -pR start root")
				cmd, ended := inlayIn(t, root, strings.Fields(c.args)...), make(chan error, 1)
				noError(t, cmd.Start())
				go func() { ended <- cmd.Wait() }()
				for len(ended) == 0 && !killFindsJournal(root) {
					time.Sleep(100 * time.Microsecond)
				}
				return cmd.Process, ended
			}
			before := killState(t, filepath.Join(home, "start"))
			_, ended := start()
			began := time.Now()
			noError(t, <-ended)
			span, after := time.Since(began), killState(t, root)
			if maps.Equal(before, after) {
				t.Fatal("the run changes nothing")
			}

			random, interrupted := rand.New(rand.NewPCG(1, uint64(len(name)))), 0
			for range 10 {
				process, ended := start()
				time.Sleep(time.Duration(random.Float64() * float64(span)))
				_ = process.Kill() // it may have ended
				ending := <-ended
				want := after
				if killFindsJournal(root) {
					want = before
					interrupted++
				}
				said := raceShell(t, root, "inlay guard sessions;"+raceFsck)
				if got := killState(t, root); !maps.Equal(got, want) {
					t.Fatalf("%v\n%s\ngot %q\nwant %q", ending, said, got, want)
				}
			}
			t.Logf("%d kills came before the commit point", interrupted)
		})
	}
}

func killFindsJournal(root string) bool {
	_, err := os.Lstat(filepath.Join(root, ".git", ".guarded-edit", "journal"))
	return err == nil
}

// raceSwap is a reply that replaces one text with another in a file.
func raceSwap(path, from, to string) string {
	return fmt.Sprintf("<proposed_file_replace_substring file_path=%q>\n<old_str>%s</old_str>\n"+
		"<new_str>%s</new_str>\n</proposed_file_replace_substring>\n", path, from, to)
}
