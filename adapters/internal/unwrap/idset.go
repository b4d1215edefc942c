package unwrap

import (
	"hash/maphash"
	"strings"
)

// An idSet holds pairs of an id and a text. It keeps only a hash of each, so that
// a long transcript costs eight bytes a message.
type idSet struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// add adds a pair, and reports whether it is new. One without an id always is.
func (s *idSet) add(id, text string) bool {
	if !identifies(id) {
		return true
	}
	if s.hashes == nil {
		s.seed = maphash.MakeSeed()
		s.hashes = map[uint64]struct{}{}
	}
	hash := maphash.Comparable(s.seed, [2]string{id, text})
	_, found := s.hashes[hash]
	s.hashes[hash] = struct{}{}
	return !found
}

// identifies reports whether an id tells one thing from another. A tool that hides the secrets
// in a log may take random ids for such, and replace them all with one word.
func identifies(id string) bool { return id != "" && !strings.Contains(id, "REDACTED") }
