package guard

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/inlay/inlay/guard/internal/pathrules"
	"github.com/inlay/inlay/guard/internal/worktree"
	"github.com/inlay/inlay/guard/secret"
)

// maxSecretFile is the size above which a file is no list of settings or keys.
const maxSecretFile = 4 << 20

// QuotesSecret reports whether text, such as a command's output, holds a line or
// a value of a secret file. It reads those of the whole repository, and those that
// lie directly in a folder above it, where programs look for their .env too.
func (g *Guard) QuotesSecret(text string) bool {
	found := false
	visit := func(name string) {
		if !found {
			found = fileIsQuoted(name, text)
		}
	}
	// What cannot be read here, a command of the same user could not quote.
	_ = filepath.WalkDir(g.tree.Repo.Top, func(name string, entry fs.DirEntry, err error) error {
		path, _ := worktree.Within(g.tree.Repo.Top, name)
		switch {
		case err != nil:
		case entry.IsDir() && (pathrules.IsGitFolder(entry.Name()) || holdsPackages(entry.Name())):
			return filepath.SkipDir
		case !entry.IsDir() && secret.Path(path):
			visit(name)
		}
		return nil
	})
	for folder := g.tree.Repo.Top; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if secret.Path(entry.Name()) {
				visit(filepath.Join(folder, entry.Name()))
			}
		}
	}
	return found
}

// holdsPackages reports whether a folder holds installed packages, whose sample keys are public.
func holdsPackages(name string) bool { return name == "node_modules" || name == "site-packages" }

func fileIsQuoted(name, text string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSecretFile {
		return false
	}
	data, _ := os.ReadFile(name)
	return secret.Quoted(data, text)
}
