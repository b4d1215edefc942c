//go:build unix

package guard

import (
	"fmt"
	"io/fs"
	"testing"
)

// manyFolders is as many folders as the quick search for links looks in.
const manyFolders = 100

func TestTargetOfASecretLinkIsSecret(t *testing.T) {
	t.Parallel()
	s := newRepo(t, `mkdir -p api config cloud python; cd config; touch first second plain; cd ..
		ln -s config/first .env; ln -s ../config/hop api/prod.env; ln -s second config/hop; ln -s config/plain link
		ln -s cloud .aws; ln -s ../python api/.env; ln -s config/new .envrc; ln -s .npmrc .npmrc`)
	for name, want := range map[string]bool{
		"config/first": true, "config/second": true, "config/new": true, "cloud/config": true,
		"config/plain": false, "python/main.py": false,
	} {
		if got, err := s.open().Resolve(name, true); got.Secret != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
	fromBelow, err := s.at("config").open().Resolve("first", true)
	s.ok(err)
	s.equal(fromBelow, Target{"first", true})
}

func TestCommitsFindALinkAnywhere(t *testing.T) {
	t.Parallel()
	for name, do := range map[string]func(site){
		"write": func(s site) { s.write(committed, "values", "SECRET 2", "a", "x") },
		"pre and post": func(s site) {
			s.pre(committed, "values", "a")
			s.sh("echo SECRET 2 >values; echo x >a")
			s.post("")
		},
		"new link": func(s site) {
			b := s.batch(committed, "fresh", "SECRET 2", ".envrc", "fresh", "a", "x")
			b.Edits[1].After.Mode = fs.ModeSymlink
			s.ok(s.writeEdits(committed, b.Edits...))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newRepo(t, "echo z >.gitignore; touch a")
			s.sh(fmt.Sprintf("mkdir -p $(seq %d) z/far", manyFolders))
			s.sh("echo SECRET >values; ln -s ../../values z/far/.env")
			do(s)
			s.undo("")
			s.redo("")
			s.equal(s.git("ls-files"), ".gitignore\na")
			s.equal(s.sh("git cat-file --batch-all-objects --batch | grep -c SECRET || true"), "0")
		})
	}
}
