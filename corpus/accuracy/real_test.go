package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRealMistakes(t *testing.T) {
	name := filepath.Join("..", "..", defaultMistakes)
	if _, err := os.Stat(name); err != nil {
		t.Skipf("the real mistakes are not here: %v", err)
	}
	var out strings.Builder
	if err := reportMistakes(&out, config{mistakes: name, misses: &out}); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	t.Log("\n", &out)
}

func TestRealVerdicts(t *testing.T) {
	after := "b\n"
	for want, m := range map[realScore]mistake{
		{edits: 1, fixable: 1, right: 1}:              {Old: "a ", New: "b ", After: &after},
		{edits: 1, fixable: 1, wrong: 1}:              {Old: "a", New: "c", After: &after},
		{edits: 1, fixable: 1, refused: 1, missed: 1}: {Old: "x", New: "b", After: &after},
		{edits: 1, refused: 1}:                        {Old: "x", New: "b", OrRefused: true},
		{edits: 1, wrong: 1}:                          {Old: "a", New: "b", OrRefused: true},
	} {
		m.Name = "f"
		m.Before = "a\n"
		var got realScore
		if _, err := got.add(m); err != nil || got != want {
			t.Errorf("%+v: got %+v, %v", m, got, err)
		}
	}
}
