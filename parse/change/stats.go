package change

// Stats counts events. As JSON it is what `inlay parse --stats` prints.
type Stats struct {
	Runs      int `json:"runs"`
	Changes   int `json:"changes"`
	Proposals int `json:"proposals"`
	Notes     int `json:"notes"`
	Problems  int `json:"problems"`

	ByFormat  map[string]int `json:"by_format"`
	ByOp      map[Op]int     `json:"by_op"`
	ByNote    map[Code]int   `json:"by_note"`
	ByProblem map[Code]int   `json:"by_problem"`
}

// NewStats returns the Stats of no events.
func NewStats() *Stats {
	return &Stats{ByFormat: map[string]int{}, ByOp: map[Op]int{}, ByNote: map[Code]int{}, ByProblem: map[Code]int{}}
}

// Add counts one event, whether or not a later one voids it.
func (s *Stats) Add(e Event) {
	switch {
	case e.Change != nil:
		s.Changes++
		s.ByFormat[e.Change.Format]++
		s.ByOp[e.Change.Op]++
	case e.Proposal != nil:
		s.Proposals++
	case e.Note != nil:
		s.Notes++
		s.ByNote[e.Note.Code]++
	case e.Problem != nil:
		s.Problems++
		s.ByProblem[e.Problem.Code]++
	case e.End:
		s.Runs++
	}
}
