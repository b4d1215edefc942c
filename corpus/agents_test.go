package corpus_test

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

// TestAgentSamples holds each real transcript to the paths of its successful edits, one for
// each call and file. A sample that expects null must be refused.
func TestAgentSamples(t *testing.T) {
	folder := publicData(t, "agents")
	var expected map[string][]string
	must(t, json.Unmarshal([]byte(readText(t, filepath.Join(folder, "expected.json"))), &expected))
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		t.Run(name, func(t *testing.T) {
			kind := path.Dir(name)
			text := readText(t, filepath.Join(folder, name))
			got, problems := editedPaths(text, kind == "aider")
			want := expected[name]
			if name == "aider/heading-as-path.md" {
				// The list follows "Applied edit" lines. aider writes none for the second
				// reply, though it says that two of its three blocks were applied.
				want = slices.Insert(want, 1, "django/db/models/sql/query.py", "django/db/models/query.py")
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			if isRefused := len(problems) > 0; isRefused != (want == nil) {
				t.Errorf("the problems are %v", problems)
			}
		})
	}
}

// editedPaths returns one path for each turn and file.
func editedPaths(transcript string, onlyRecorded bool) (paths []string, problems []*change.Problem) {
	type edit struct {
		source string
		turn   int
		path   string
	}
	seen := map[edit]bool{}
	for e := range adapters.Read("-", strings.NewReader(transcript), adapters.Options{}) {
		if e.Problem != nil {
			problems = append(problems, e.Problem)
		}
		if e.Change == nil || onlyRecorded && !e.Change.Recorded {
			continue
		}
		if key := (edit{e.Source, e.Turn, e.Change.Path}); !seen[key] {
			seen[key] = true
			paths = append(paths, key.path)
		}
	}
	return paths, problems
}
