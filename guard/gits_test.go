//go:build unix

package guard

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// needsGit skips a test on a git before 2.minor.
func needsGit(t testing.TB, minor int) {
	t.Helper()
	out, err := exec.Command("git", "version").Output()
	if err != nil {
		t.Fatal(err)
	}
	var has int
	if _, err := fmt.Sscanf(string(out), "git version 2.%d", &has); err == nil && has < minor {
		t.Skipf("this needs git 2.%d", minor)
	}
}

func TestHooksInConfigDoNotRun(t *testing.T) {
	t.Parallel()
	needsGit(t, 54)
	s := newRepo(t, "echo 1 >a")
	s.sh(`git config hook.mine.command 'touch ran; true'
		for event in reference-transaction post-index-change pre-commit post-commit; do
			git config --add hook.mine.event $event
		done
		git config core.fsmonitor 'touch ran; false'`)
	s.write(committed, "a", "2")
	s.undo("")
	s.pre(committed, "a")
	s.put("a", "3")
	s.post("")
	s.equal(s.run("ls"), "a")
	s.git("-c", "core.fsmonitor=", "branch", "other")
	s.equal(s.run("ls"), "a\nran")
}

func TestNoCommitInTheMiddleOfAnOperation(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"files", "reftable"} {
		for name, script := range map[string]string{
			"merge":                 "! git merge side",
			"rebase":                "! git rebase side",
			"cherry-pick":           "! git cherry-pick side",
			"revert":                "! git revert --no-edit side",
			"cherry-pick or revert": "! git cherry-pick main..side; git commit -qam resolved",
		} {
			t.Run(format+" "+name, func(t *testing.T) {
				t.Parallel()
				option := ""
				if format == "reftable" {
					needsGit(t, 45)
					option = "--ref-format=reftable --template="
				}
				s := newSite(t, "git init -q "+option+`; echo 0 >f; git add f; git commit -qm 0; git checkout -qb side
					echo 1 >f; git commit -qam 1; echo 2 >f; git commit -qam 2
					git checkout -q main; echo 3 >f; git commit -qam 3`)
				s.write(committed, "before", "x")
				s.sh(script)
				s.mentions(s.writeEdits(committed, creation("a")), "a "+name+" is under way")
				s.ok(s.writeEdits(plain, creation("a")))
			})
		}
	}
}

func TestGitThatIsTooOld(t *testing.T) {
	s, bin := newRepo(t, ""), newSite(t, "")
	bin.put("git", "#!/bin/sh\n[ \"$1\" = version ] || exit 129\necho git version 2.7.4\n")
	bin.ok(os.Chmod(bin.path("git"), 0o755))
	t.Setenv("PATH", bin.root)
	s.mentions(s.writeEdits(plain, creation("a")), "git 2.7 is too old")
}
