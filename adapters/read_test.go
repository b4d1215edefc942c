package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// describe reads an input, and returns a line for each event.
func describe(input string, opts adapters.Options) []string {
	var lines []string
	for e := range adapters.Read("in", strings.NewReader(input), opts) {
		switch {
		case e.Change != nil:
			lines = append(lines, describeChange(e.Change))
		case e.Problem != nil:
			lines = append(lines, fmt.Sprintf("%s: %s", e.Problem.Code, e.Problem.Message))
		case e.Proposal != nil:
			lines = append(lines, fmt.Sprintf("proposal %s %q", e.Proposal.Kind, e.Proposal.Command))
		case e.End:
			lines = append(lines, "end")
		}
	}
	return lines
}

func describeChange(c *change.Change) string {
	line := fmt.Sprintf("%s %s", c.Op, c.Path)
	texts := []string{c.Old, c.New, c.Content}
	for _, hunk := range c.Hunks {
		texts = append(texts, hunk.Old, hunk.New)
	}
	for _, text := range texts {
		if text != "" {
			line += fmt.Sprintf(" %q", text)
		}
	}
	if c.Start != 0 {
		line += fmt.Sprintf(" at %d", c.Start)
	}
	if c.Place == change.Every {
		line += " everywhere"
	}
	return line
}

func TestWrongOptionsGiveOneRunWithAProblem(t *testing.T) {
	for field, opts := range map[string]adapters.Options{
		"Input":          {Input: "yaml"},
		"Turns":          {Turns: adapters.Turns{From: 3, To: 2}},
		"Turns and Each": {Turns: adapters.Turns{Last: true}, Options: parse.Options{Each: true}},
		"Limits":         {Options: parse.Options{Limits: parse.Limits{Block: -1}}},
		"Formats":        {Formats: []parse.Format{{Name: "no reader"}}},
	} {
		got := describe(`{"role":"assistant","content":"hello"}`, opts)
		if len(got) != 2 || !strings.Contains(got[0], "an option is wrong: "+field+":") || got[1] != "end" {
			t.Errorf("%s: got %q", field, got)
		}
	}
}

func TestTurnsMayLeaveAnEndOpen(t *testing.T) {
	input := call("Write", `{"path":"a","content":""}`) + call("Write", `{"path":"b","content":""}`)
	for turns, want := range map[adapters.Turns][]string{
		{From: 1}: {"write a", "write b", "end"},
		{From: 2}: {"write b", "end"},
		{To: 1}:   {"write a", "end"},
	} {
		if got := describe(input, adapters.Options{Turns: turns}); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q, want %q", turns, got, want)
		}
	}
}

func TestACustomFormatOwnsItsKey(t *testing.T) {
	const reply = `{"remove":"a"}`
	read := func(c *parse.Cursor) {
		c.Emit(c.Pos(), change.Change{Op: change.Delete, Path: "a"})
		c.Skip(len(reply))
	}
	format := parse.Format{
		Name:      "remove",
		Openers:   []parse.Opener{{Text: reply}},
		NewReader: func() parse.BlockReader { return read },
		OwnsKey:   func(key string) bool { return key == "remove" },
	}
	got := describe(reply, adapters.Options{Formats: []parse.Format{format}})
	if want := []string{"delete a", "end"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnclearKindCarriesItsRemedy(t *testing.T) {
	for input, kind := range map[string]envelope.Kind{`{"what":1}`: "", call("ls", "{}"): envelope.Gemini} {
		events := slices.Collect(adapters.Read("in", strings.NewReader(input), adapters.Options{Input: kind}))
		if p := events[0].Problem; p == nil || p.Remedy != change.NameInput || strings.Contains(p.Message, "--") {
			t.Errorf("%s: got the problem %+v", input, p)
		}
	}
}
