package corpus_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

// The encoder and the reader each name the fields, so a new one must not be missed by either.
func TestEveryFieldOfAChangeSurvivesTheIR(t *testing.T) {
	const text = "<a> \"é\" \\ \x00\x1b\u2028\u2029\n"
	hunk := change.Hunk{Old: text, New: "n\n", Anchors: []string{"a", text}, Line: 3, Place: change.First, AtEnd: true}
	want := []change.Change{
		{
			Format: "f", Op: change.Replace, Path: "p", To: "t", Old: "o", New: text, Start: 1, End: 2,
			Place: change.Every, Span: change.Block, Create: true, Anywhere: true, Exclusive: true,
			Mode: change.Executable, Encoding: "latin1", Backup: true, Summary: "s",
			Count: 3, Standalone: true, Recorded: true,
			Outside: true, Rejected: true, Verbatim: true, TakesNewline: true, FinalNewline: true,
			Base: "0badf00d", Claim: change.ClaimsEdit,
		},
		{Format: "f", Op: change.Write, Path: "p", Content: text},
		{Format: "f", Op: change.Patch, Path: "p", Hunks: []change.Hunk{hunk, {Old: "x\n"}}},
	}
	var lines strings.Builder
	encoder := change.NewEncoder(&lines)
	set := map[string]bool{}
	for _, c := range want {
		must(t, encoder.Encode(change.Event{Source: "s", Turn: 1, Change: &c}))
		for field, value := range reflect.ValueOf(c).Fields() {
			set[field.Name] = set[field.Name] || !value.IsZero()
		}
	}
	must(t, encoder.Encode(change.Event{Source: "s", Turn: 1, End: true}))
	for field, value := range reflect.ValueOf(hunk).Fields() {
		set["Hunk."+field.Name] = !value.IsZero()
	}
	for name, isSet := range set {
		if !isSet {
			t.Errorf("this test leaves %s unset", name)
		}
	}
	var got []change.Change
	for e := range adapters.Read("-", strings.NewReader(lines.String()), adapters.Options{}) {
		if e.Change != nil {
			got = append(got, *e.Change)
		}
	}
	if !reflect.DeepEqual(got, want) || strings.ContainsAny(lines.String(), "\x00\x1b\u2028\u2029") {
		t.Errorf("the lines\n%s\nread back as\n%+v\nwant\n%+v", &lines, got, want)
	}
}

func TestASourceOfAnyBytesIsWrittenAsUTF8(t *testing.T) {
	var line strings.Builder
	must(t, change.NewEncoder(&line).Encode(change.Event{Source: "a\xff\xfe", Turn: 1, End: true}))
	if want := `"source":"a\ufffd\ufffd"`; !strings.Contains(line.String(), want) {
		t.Errorf("%q lacks %s", &line, want)
	}
}
