package guard

import (
	"context"
	"path"
	"strings"

	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/store"
	"github.com/inlay/inlay/guard/internal/worktree"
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
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return nil, err
	}
	defer g.unlock(s)
	if open := s.State.Open; id == "" && len(open) > 0 {
		id = open[len(open)-1]
	}
	m, err := s.Current(id)
	if err != nil {
		return nil, err
	}
	r := &Report{Repository: g.tree.Repo.Top, Session: g.describe(m), Recent: []Commit{}}
	r.ExclusionFile, r.HasExclusionFile = g.ExclusionFile()
	log, err := g.tree.Repo.Log(n, m.Protected())
	if err != nil {
		return r, err
	}
	for _, c := range log {
		r.Recent = append(r.Recent, Commit(c))
	}
	r.Sessions, err = g.listSessions(s, n)
	if err != nil {
		return r, err
	}
	r.Rollback, err = g.rollbacks(m)
	return r, err
}

// RollbackHelp returns a session and the ways back from it, the safest first.
// The id "" means the one open session, or else the newest.
func (g *Guard) RollbackHelp(ctx context.Context, id string) (*Session, []Rollback, error) {
	s, err := g.lockForSession(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	defer g.unlock(s)
	m, err := s.Current(id)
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
	return "inlay " + verb + " -C " + Quote(g.tree.Repo.Top) + " " + id
}

// isHere reports whether the current folder belongs to the repository.
func (g *Guard) isHere() bool {
	here, err := worktree.RealPath(".")
	repo, _ := git.Find(here, store.Name)
	return err == nil && repo.Top == g.tree.Repo.Top
}

func newRollback(purpose string, commands ...string) Rollback {
	return Rollback{Purpose: purpose, Commands: commands}
}

// rollbacks returns the ways back from a session, the safest first.
func (g *Guard) rollbacks(m *store.Manifest) ([]Rollback, error) {
	if m.Status == Undone {
		return []Rollback{newRollback("The session is undone. To bring its changes back", g.Command("redo", m.ID))}, nil
	}
	ways := []Rollback{
		newRollback("To put the protected paths back exactly, and nothing else (the safest)", g.Command("undo", m.ID)),
	}
	if m.Branch == nil {
		return ways, nil
	}
	gitCommand := "git "
	if !g.isHere() {
		gitCommand += "-C " + Quote(g.tree.Repo.Top) + " "
	}
	restore, err := g.restoreCommands(m, gitCommand)
	if len(restore) > 0 {
		const purpose = "To restore the changed paths with git, which knows no modes, and no secret or ignored files"
		ways = append(ways, newRollback(purpose, restore...))
	}
	if commits := strings.TrimSpace(m.Branch.Check.ID + " " + m.Branch.Post.ID); commits != "" {
		revert := gitCommand + "revert --no-edit " + commits
		ways = append(ways, newRollback("To revert the POST commit, keeping the history", revert))
	}
	return append(ways, newRollback("To see where else the branch can go back to", gitCommand+"reflog -n 10")), err
}

// restoreCommands returns the commands that take a session's files back to its PRE
// commit. Files that git does not know are removed with rm, since one of them would
// make the whole `git restore` fail.
func (g *Guard) restoreCommands(m *store.Manifest, gitCommand string) ([]string, error) {
	if m.Status == Opened {
		if _, err := g.scanPost(m); err != nil {
			return nil, err
		}
		g.rules.SearchAllLinks()
		g.markSecrets(m.Files)
	}
	files, _ := g.committable(m.ChangedFiles())
	if len(files) == 0 { // until something has changed, the help is for any of the files
		files, _ = g.committable(m.Files)
	}
	paths := store.Paths(files)
	atPre, err := g.tree.Repo.Files(m.Branch.Pre.ID, paths)
	if err != nil {
		return nil, err
	}
	index, err := g.tree.Repo.Index(paths)
	if err != nil {
		return nil, err
	}
	var known, untracked []string
	for _, e := range files {
		p := string(e.Path)
		indexed, tracked := index[p]
		if !indexed.Hidden && (tracked || atPre[p]) {
			known = append(known, p)
		} else if !e.Pre.Exists() && e.Post.Exists() {
			untracked = append(untracked, g.tree.Abs(p))
		}
	}
	restore := gitCommand + "restore --source=" + m.Branch.Pre.ID + " --staged --worktree --"
	return append(batched("rm -f --", untracked), batched(restore, pathspecs(known))...), nil
}

// pathspecs names paths for git. Where a file and a folder traded a name, as with
// a and a/b, git finds only the upper path, which covers both.
func pathspecs(paths []string) []string {
	var specs []string
	all := git.ScopeOf(paths)
	for _, p := range paths {
		if !all.Covers(path.Dir(p)) {
			specs = append(specs, ":(top,literal)"+p)
		}
	}
	return specs
}

// batched spreads args over as many commands as it takes to keep each well within the system's limit.
func batched(command string, args []string) (commands []string) {
	for _, arg := range args {
		if len(commands) == 0 || len(commands[len(commands)-1]) > 30_000 {
			commands = append(commands, command)
		}
		commands[len(commands)-1] += " " + Quote(arg)
	}
	return commands
}
