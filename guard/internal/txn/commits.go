package txn

import (
	"github.com/inlay/inlay/guard/internal/git"
	"github.com/inlay/inlay/guard/internal/store"
)

// Commits puts a transaction's files on the user's branch: in one commit as they
// were before it, and in one as they are after it. A commit that would change
// nothing is left out.
type Commits struct {
	// Files have as Pre their state before the transaction, and as Post that after it.
	Files []store.Entry
	// PreSubject and PostSubject start the two messages. With "", that commit is not made.
	PreSubject, PostSubject string
	// OnStored is given the commit that has the files as they were, which may be an old
	// one, and the commit of the changes, which is zero if none was needed.
	OnStored func(pre, post store.Commit)

	// Skipped is set to the changed files that git would not take.
	Skipped []string

	work   *git.Work
	series *git.Series
	update *git.Update // nil if there is nothing to commit
	// preIndex and postIndex are the places of the two commits in the series.
	preIndex, postIndex int
}

// begin reads the files from the tree, so it must be called before the swap.
func (c *Commits) begin() (err error) {
	c.series, err = c.work.Series(store.Paths(c.Files))
	if err == nil && c.PreSubject != "" {
		c.preIndex, err = c.add(c.PreSubject, store.Pre)
	}
	return err
}

// addPost must be called after the swap.
func (c *Commits) addPost() (err error) {
	if c.PostSubject != "" {
		c.postIndex, err = c.add(c.PostSubject, store.Post)
	}
	return err
}

func (c *Commits) add(subject string, side store.Side) (int, error) {
	var present, gone []string
	for _, e := range c.Files {
		if side(e).Exists() {
			present = append(present, string(e.Path))
		} else {
			gone = append(gone, string(e.Path))
		}
	}
	return c.series.Add(subject, present, gone)
}

// storeCommits makes the commits, and records in the journal how to take the branch back from them.
func (e *Engine) storeCommits(c *Commits) error {
	if err := c.addPost(); err != nil {
		return err
	}
	for _, f := range c.Files {
		if f.Changed() && c.series.Hidden(string(f.Path)) {
			c.Skipped = append(c.Skipped, string(f.Path))
		}
	}
	commits, update, err := c.series.Store()
	if err != nil {
		return err
	}
	var post store.Commit
	if c.postIndex > c.preIndex {
		post = store.Commit(commits[c.postIndex])
	}
	c.OnStored(store.Commit(commits[c.preIndex]), post)
	if update == nil {
		return nil
	}
	c.update = update
	return e.appendJournal(&journal{Header: store.Header{Version: store.FormatVersion}, Branch: update})
}

// moveBranch must be called after storeCommits.
func (c *Commits) moveBranch() error {
	if c.update == nil {
		return nil
	}
	return c.work.Publish(c.update)
}
