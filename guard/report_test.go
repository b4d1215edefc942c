//go:build unix

package guard

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
)

var awkwardNames = []string{"a b", `it's "so"`, "[id].tsx", "naïve 日本", "-rf", "$(touch x) `y` *", ":colon",
	"new\nline", "bell\a", "ends\n"}

// awkwardRepo has a session that edits, creates and deletes files of each name.
func awkwardRepo(t testing.TB, policy Policy, post bool) (s site, before listing) {
	s = newSite(t, "").at("top's [place]")
	s.put("edited/i.tsx", "a glob would match this")
	for _, name := range awkwardNames {
		s.put("edited/"+name, "old "+name)
		s.put("deleted/"+name, "gone "+name)
	}
	s.sh("git init -q; git add -A; git commit -qm first; echo work >>edited/i.tsx")
	before, targets := s.tree(), []string{"created", "deleted"}
	for _, name := range awkwardNames {
		if !strings.ContainsFunc(name, unicode.IsControl) {
			targets = append(targets, "edited/"+name)
		}
	}
	s.pre(policy, targets...)
	for _, name := range awkwardNames {
		if !strings.ContainsFunc(name, unicode.IsControl) { // other names are covered only through their folder
			s.put("edited/"+name, "new")
		}
		s.put("created/"+name, "made "+name)
	}
	if s.sh("rm -r deleted"); post {
		s.post("")
	}
	return s, before
}

func (s site) ways() []Rollback {
	s.Helper()
	_, ways, err := s.open().RollbackHelp(s.Context(), "")
	s.ok(err)
	return ways
}

// follow runs the commands in the current folder, which is what they are made for.
func (s site) follow(way Rollback) string {
	s.Helper()
	return site{s.TB, "."}.sh(strings.Join(way.Commands, "\n"))
}

func TestEveryRollbackCommandWorks(t *testing.T) {
	for _, c := range []struct {
		policy Policy
		post   bool
		ways   []string
	}{
		{plain, false, []string{"undo"}},
		{plain, true, []string{"undo"}},
		{committed, false, []string{"undo", "restore", "reflog"}},
		{committed, true, []string{"undo", "restore", "revert", "reflog"}},
	} {
		for i, verb := range c.ways {
			for _, folder := range []string{"..", "edited"} {
				t.Run(fmt.Sprintf("commit=%v post=%v %s in %s", c.policy.Commit, c.post, verb, folder), func(t *testing.T) {
					s, want := awkwardRepo(t, c.policy, c.post)
					t.Chdir(s.path(folder))
					changed, ways := s.tree(), s.ways()
					s.equal(len(ways), len(c.ways))
					s.mentions(ways[i].Commands, verb)
					switch out := s.follow(ways[i]); verb {
					case "reflog":
						s.mentions(out, "first")
						want = changed
					case "undo":
						s.wantTree(want)
						s.follow(s.ways()[0])
						want = changed
					default:
						s.sh("rmdir created || true") // git knows no folders
					}
					s.wantTree(want)
				})
			}
		}
	}
}

func TestRestoreCommandAfterAFileAndAFolderTradeNames(t *testing.T) {
	t.Parallel()
	for _, post := range []bool{false, true} {
		s := newRepo(t, "mkdir folder; echo 1 >folder/x; echo 2 >file")
		want := s.tree()
		s.pre(committed, ".")
		if s.sh("rm -r file folder; mkdir file; echo 3 >file/y; echo 4 >folder"); post {
			s.post("")
		}
		s.follow(s.ways()[1])
		s.wantTree(want)
	}
}

func TestReport(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "touch '[a]' a")
	s.write(committed, "a", "x")
	id := s.write(committed, "[a]", "x").Session.ID
	r, err := s.open().Report(t.Context(), "", 5)
	s.ok(err)
	s.equal([]any{r.Repository, r.Session.ID, r.Session.Paths, len(r.Sessions)}, []any{s.root, id, "[[a]]", 2})
	s.equal([]any{r.ExclusionFile, r.HasExclusionFile}, []any{s.path(ignoreFileName), false})
	s.equal(r.Recent, []Commit{
		{ID: s.git("rev-parse", "HEAD"), Subject: "guard(post): test"},
		{ID: s.git("rev-parse", "HEAD~2"), Subject: "first"},
	})
}

func TestQuote(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.equal(Quote("src/a-1.go"), "src/a-1.go")
	for _, text := range append([]string{"", "~", "a=b", "!x", `\n`, "\x1b[2J", "\xff", "\u202e", "\n\n'", "\n\n",
		"\n%\n-", "é\né"}, awkwardNames...) {
		word := Quote(text)
		s.equal(s.sh("printf '<%s>' "+word), "<"+text+">")
		if strings.ContainsAny(word, "\x1b\a\u202e") || strings.Contains(word, "\n") && !strings.HasSuffix(text, "\n") {
			t.Errorf("a terminal would act on %q", word)
		}
	}
}
