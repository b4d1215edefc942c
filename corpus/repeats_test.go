package corpus_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// FuzzRepeats checks the shortcut for records that look alike against the same
// records, spaced so that no two do.
func FuzzRepeats(f *testing.F) {
	for _, c := range allCases(f) {
		if strings.Contains(c.Reply, "data: {") {
			f.Add(c.Reply, "", "")
		}
	}
	const reply = "<proposed_file_replace file_path=\"a\">\n\"é\" 😀\n</proposed_file_replace>"
	seeds := []string{callInFragments(`{"file_path":"a","content":"x\ny"}{"file_path":"b","content":""}`)}
	for _, provider := range corpus.Providers() {
		stream, end := provider.Frame(reply, 9)
		seeds = append(seeds, stream+end)
	}
	for _, seed := range seeds {
		for _, swap := range [][2]string{
			{`_file_rep"`, `\x"`}, {`_file_rep"`, "\t\""}, {`_file_rep"`, `\ud83d"`}, {`"_file_rep"`, `""`}, {`"_file_rep"`, `7`}, {`"_file_rep"`, `["a"]`},
			{`_file_rep"`, `","thought":true,"error":"x"`}, {`:6`, `:06`}, {`:6`, `:-`}, {`:6`, `:[6`}, {`}`, `} `}, {`"}`, `"`}, {`x":0`, `x":1`},
		} {
			f.Add(seed, swap[0], swap[1])
		}
	}
	f.Fuzz(func(t *testing.T, stream, old, changed string) {
		var alike, unlike strings.Builder
		n := 0
		for line := range strings.Lines(stream) {
			members, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "data: "), "{")
			if !ok {
				continue
			}
			// Each record comes as it is, and then changed.
			for _, members := range slices.Compact([]string{members, strings.Replace(members, old, strings.ReplaceAll(changed, "\n", ""), 1)}) {
				n++
				fmt.Fprintf(&alike, "data: {%s\n\n", members)
				fmt.Fprintf(&unlike, "data: {\t%*s%s\n\n", n%2, "", members)
			}
		}
		read := func(stream string) (kind envelope.Kind, text string, events []change.Event) {
			var said strings.Builder
			events = withoutPlaces(stream, adapters.Options{Text: &said, OnKind: func(k envelope.Kind) { kind = k }})
			return kind, said.String(), events
		}
		kind, text, events := read(alike.String())
		if _, wantText, want := read(unlike.String()); kind != envelope.Plain && (text != wantText || !reflect.DeepEqual(events, want)) {
			t.Fatalf("%s\ngives %q\n%s\nwant %q\n%s", &alike, text, show(events), wantText, show(want))
		}
	})
}

func callInFragments(input string) string {
	const chunk = `{"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"name":"Write","arguments":%s}}]}}],"created":6}` + "\n"
	var out strings.Builder
	for piece := range slices.Chunk([]byte(input), 2) {
		fmt.Fprintf(&out, chunk, corpus.Quote(string(piece)))
	}
	return out.String() + `{"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls"}]}`
}
