package main

import (
	"strings"
	"testing"
)

func TestTargets(t *testing.T) {
	var out strings.Builder
	if err := run(&out, config{seed: 1, count: 2200, files: 2000, misses: &out}); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
}

// A run that cannot fail shows nothing, so each verdict is reached here on purpose.
func TestVerdicts(t *testing.T) {
	meant := edit{
		source: source{path: "a.go", lines: []string{"\tone()", "two()"}},
		old:    []string{"\tone()"},
		new:    []string{"\tuno()"},
	}
	for _, c := range []struct {
		search, replace string
		mustRefuse      bool
		want            score
	}{
		{"one()", "uno()", false, score{right: 1, recoverable: 1, recovered: 1}},
		{"one()", "eins()", false, score{wrong: 1, recoverable: 1}},
		{"three()", "uno()", false, score{refused: 1, recoverable: 1}},
		{"two()", "uno()", false, score{literal: 1}},
		{"one()", "uno()", true, score{wrong: 1}},
	} {
		var got score
		sent := &trial{edit: meant, search: []string{c.search}, replace: []string{c.replace}}
		if _, err := got.add(sent, forms[2], c.mustRefuse); err != nil || got != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}
