package pathrules

import (
	"path"

	"github.com/inlay/inlay/guard/internal/refusal"
	"github.com/inlay/inlay/guard/internal/worktree"
)

// spellings records how the paths of one run have been spelled so far. Where case
// is ignored, a reply may call one file both Readme.md and README.md.
type spellings struct {
	// answers makes the same question get the same answer every time.
	answers map[spellingQuestion]string
	// current has the spelling in use, by the path with its last part folded.
	current map[string]string
	// leaving has the files that are to be deleted, or renamed away.
	leaving map[string]bool
}

type spellingQuestion struct {
	name   string
	follow bool
}

func newSpellings() spellings {
	return spellings{answers: map[spellingQuestion]string{}, current: map[string]string{}, leaving: map[string]bool{}}
}

// spell returns the one spelling of name for this run: that on disk, or else the
// first one asked for.
//
// Only a delete or a rename asks without follow, so such a question marks the file
// as leaving. The next other spelling of it is then a new name, which is how a
// rename from a.txt to A.txt keeps its two ends apart.
func (r *Rules) spell(name string, follow bool) (string, error) {
	if name == "." {
		return name, nil
	}
	s := &r.spellings
	question := spellingQuestion{name, follow}
	if answer, ok := s.answers[question]; ok {
		return answer, nil
	}
	folder, err := r.spell(path.Dir(name), true)
	if err != nil {
		return "", err
	}
	asked := path.Join(folder, path.Base(name))
	key := path.Join(folder, worktree.Fold(path.Base(name)))
	answer, known := s.current[key]
	folderRespelled := asked != name
	switch {
	case !known:
		answer = r.tree.ListedAs(asked)
	case answer != asked && (s.leaving[answer] || !r.tree.IgnoresCase(folder)):
		answer = asked
	case s.leaving[answer] && !follow && folderRespelled: // as in a rename from dir/a to DIR/a
		return "", refusal.New(refusal.Conflict, r.tree.FromRoot(name),
			"the folder is there as %s, and this file system ignores case; rename the folder by hand",
			r.tree.FromRoot(folder))
	}
	if !follow {
		namedBefore := answer == s.current[key]
		if namedBefore || !known && r.tree.Exists(answer) {
			s.leaving[answer] = true
		}
	}
	s.current[key] = answer
	s.answers[question] = answer
	return answer, nil
}
