package unwrap

import (
	"slices"
	"testing"

	"github.com/inlay/inlay/parse/envelope"
)

func TestEveryKindHasOneRow(t *testing.T) {
	kinds := []envelope.Kind{envelope.Plain}
	for _, row := range kindTable() {
		kinds = append(kinds, row.kind)
		isJSON := row.newDecoder != nil && (row.matches != nil || row.kind == envelope.IR)
		isText := row.newSource != nil && row.startsAt != nil
		if isJSON == isText {
			t.Errorf("%s must have either matches and newDecoder, or startsAt and newSource", row.kind)
		}
	}
	want := append(envelope.Kinds(), envelope.SpecStory, envelope.SWEAgent, envelope.MiniSWEAgent)
	slices.Sort(kinds)
	slices.Sort(want)
	if !slices.Equal(kinds, want) {
		t.Errorf("the table has %v, and envelope.Kinds has %v", kinds, want)
	}
}
