package unwrap

import "hash/maphash"

// An idSet holds pairs of an id and a text. It keeps only a hash of each, so that
// a long transcript costs eight bytes a message.
type idSet struct {
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// add adds a pair, and reports whether it is new. One without an id always is.
func (s *idSet) add(id, text string) bool {
	if id == "" {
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
