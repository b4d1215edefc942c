package guard

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/inlay/inlay/guard/internal/git"
)

// A Report is all that a person is to be told about a session.
type Report struct {
	Repository string   `json:"repository"`
	Session    *Session `json:"session"`
	// Recent are the latest commits of the branch that touch the session's paths.
	Recent   []Commit   `json:"recent"`
	Sessions []*Session `json:"sessions"`
	// Rollback lists the ways back, the safest first.
	Rollback      []Rollback `json:"rollback"`
	ExclusionFile string     `json:"exclusion_file"`
	// HasExclusionFile is false if only the built-in rules apply.
	HasExclusionFile bool `json:"exclusion_file_exists"`
}

// A Rollback is one way back: commands for a POSIX shell in the current folder.
type Rollback struct {
	Purpose  string   `json:"purpose"`
	Commands []string `json:"commands"`
}

// Report describes a session, with the latest n commits and sessions. The id ""
// means the open session, or else the newest.
func (g *Guard) Report(ctx context.Context, id string, n int) (*Report, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if open := s.state.Open; id == "" && len(open) > 0 {
		id = open[len(open)-1]
	}
	m, err := s.current(id)
	if err != nil {
		return nil, err
	}
	r := &Report{Repository: g.repo.Top, Session: g.describe(m), Recent: []Commit{}}
	r.ExclusionFile, r.HasExclusionFile = g.ExclusionFile()
	log, err := g.repo.Log(n, m.protected())
	for _, c := range log {
		r.Recent = append(r.Recent, Commit(c))
	}
	if err == nil {
		r.Sessions, err = s.list(n)
	}
	if err == nil {
		r.Rollback, err = g.rollbacks(m)
	}
	return r, err
}

// RollbackHelp returns a session and the ways back from it, the safest first.
// The id "" means the one open session, or else the newest.
func (g *Guard) RollbackHelp(ctx context.Context, id string) (*Session, []Rollback, error) {
	s, err := g.lockSessions(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	defer s.close()
	m, err := s.current(id)
	if err != nil {
		return nil, nil, err
	}
	ways, err := g.rollbacks(m)
	return g.describe(m), ways, err
}

// Command returns `inlay verb id` as a command that works in the current folder.
func (g *Guard) Command(verb, id string) string {
	if g.isHere() {
		return "inlay " + verb + " " + id
	}
	return "inlay " + verb + " -C " + Quote(g.repo.Top) + " " + id
}

// isHere reports whether the current folder belongs to the repository.
func (g *Guard) isHere() bool {
	here, err := realPath(".")
	repo, _ := git.Find(here, storeName)
	return err == nil && repo.Top == g.repo.Top
}

func (g *Guard) rollbacks(m *manifest) ([]Rollback, error) {
	if m.Status == Undone {
		return []Rollback{{"The session is undone. To bring its changes back", []string{g.Command("redo", m.ID)}}}, nil
	}
	ways := []Rollback{{"To put the protected paths back exactly, and nothing else (the safest)", []string{g.Command("undo", m.ID)}}}
	if m.Branch == nil {
		return ways, nil
	}
	gitHere := "git "
	if !g.isHere() {
		gitHere += "-C " + Quote(g.repo.Top) + " "
	}
	restore, err := g.restoreCommands(m, gitHere)
	if len(restore) > 0 {
		ways = append(ways, Rollback{"To restore the changed paths with git, which knows no modes, and no secret or ignored files", restore})
	}
	if commits := strings.TrimSpace(m.Branch.Check.ID + " " + m.Branch.Post.ID); commits != "" {
		revert := gitHere + "revert --no-edit " + commits
		ways = append(ways, Rollback{"To revert the POST commit, keeping the history", []string{revert}})
	}
	return append(ways, Rollback{"To see where else the branch can go back to", []string{gitHere + "reflog -n 10"}}), err
}

// restoreCommands keeps files that git does not know out of `git restore`, which would fail as a whole.
func (g *Guard) restoreCommands(m *manifest, gitHere string) ([]string, error) {
	if m.Status == Opened {
		if _, err := g.catchUp(m); err != nil {
			return nil, err
		}
		g.searchAllLinks()
		g.markSecrets(m.Files)
	}
	// Until something has changed, the help is for any of the files.
	c := g.planCommits(m.steps(false))
	if len(c.files) == 0 {
		c = g.planCommits(m.Files)
	}
	atPre, err := g.repo.Files(m.Branch.Pre.ID, c.paths)
	if err != nil {
		return nil, err
	}
	index, err := g.repo.Index(c.paths)
	var known, untracked []string
	for _, e := range c.files {
		p := string(e.Path)
		if entry, tracked := index[p]; !entry.Hidden && (tracked || atPre[p]) {
			known = append(known, p)
		} else if !e.Pre.exists() && e.Post.exists() {
			untracked = append(untracked, filepath.Join(g.repo.Top, p))
		}
	}
	// Where a file and a folder traded a name, git finds only the upper path, which covers both.
	var specs []string
	all := git.ScopeOf(known)
	for _, p := range known {
		if !all.Covers(path.Dir(p)) {
			specs = append(specs, ":(top,literal)"+p)
		}
	}
	return append(batched("rm -f --", untracked), batched(gitHere+"restore --source="+m.Branch.Pre.ID+" --staged --worktree --", specs)...), err
}

// batched keeps each command well within what a system takes.
func batched(command string, args []string) (commands []string) {
	for _, arg := range args {
		if len(commands) == 0 || len(commands[len(commands)-1]) > 30_000 {
			commands = append(commands, command)
		}
		commands[len(commands)-1] += " " + Quote(arg)
	}
	return commands
}

// Quote makes text one word for a POSIX shell, with nothing in it that a terminal
// acts on, other than newlines at its very end.
func Quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@") == "" {
		return text
	}
	var out strings.Builder
	for rest := text; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case strings.Trim(rest, "\n") == "":
			out.WriteByte('\n')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError:
			// The shell drops the newlines that end a substitution, so one takes the next character along.
			after := strings.TrimLeft(rest, "\n")
			_, size = utf8.DecodeRuneInString(after)
			size += len(rest) - len(after)
			out.WriteString(`'"$(printf '`)
			for _, b := range []byte(rest[:size]) {
				fmt.Fprintf(&out, `\%03o`, b)
			}
			out.WriteString(`')"'`)
		default:
			out.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
	return "'" + out.String() + "'"
}
