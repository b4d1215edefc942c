package unwrap

import "hash/maphash"

// A seenSet remembers ids in eight bytes each.
type seenSet struct {
	seed maphash.Seed
	ids  map[uint64]struct{}
}

// again reports whether an id has been given before, and with this text.
func (s *seenSet) again(id, text string) bool {
	if s.ids == nil {
		s.seed, s.ids = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	known := len(s.ids)
	s.ids[maphash.Comparable(s.seed, [2]string{id, text})] = struct{}{}
	return id != "" && len(s.ids) == known
}
