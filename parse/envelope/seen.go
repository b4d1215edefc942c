package envelope

import "hash/maphash"

// A seenSet remembers ids in eight bytes each.
type seenSet struct {
	seed maphash.Seed
	ids  map[uint64]struct{}
}

// again reports whether id has been given before.
func (s *seenSet) again(id string) bool {
	if s.ids == nil {
		s.seed, s.ids = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	known := len(s.ids)
	s.ids[maphash.String(s.seed, id)] = struct{}{}
	return id != "" && len(s.ids) == known
}
