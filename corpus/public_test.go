package corpus_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

func readText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func plainTree(t *testing.T, root string) corpus.Tree {
	t.Helper()
	tree, _ := corpus.ReadTree(root) // a scenario may have no files
	for name, f := range tree {
		tree[name] = corpus.Plain(f.Text)
	}
	return tree
}

func TestCodexScenarios(t *testing.T) {
	scenarios, _ := filepath.Glob(filepath.Join(publicData(t, "codex-scenarios"), "0*"))
	if len(scenarios) < 20 {
		t.Fatalf("only %d scenarios", len(scenarios))
	}
	for _, folder := range scenarios {
		name := filepath.Base(folder)
		t.Run(name, func(t *testing.T) {
			root := scratch(t)
			before := plainTree(t, filepath.Join(folder, "input"))
			want := plainTree(t, filepath.Join(folder, "expected"))
			must(t, before.Write(root))
			patch := readText(t, filepath.Join(folder, "patch.txt"))
			report, err := apply.Stream(t.Context(), strings.NewReader(patch), apply.Options{Root: root})
			// Codex overwrites a file in scenario 010, and stops half-way in 015. inlay refuses both.
			if name[:3] == "010" || name[:3] == "015" {
				want = before
				if report.Status != apply.Refused {
					t.Errorf("the status is %s, want refused", report.Status)
				}
			}
			if wrong := want.Expect(root); wrong != nil {
				t.Errorf("%v\n%v", wrong, err)
			}
		})
	}
}

func TestClaudeCodeEditsReplay(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(publicData(t, "claude-code"), "*.jsonl"))
	replayed := 0
	for _, name := range names {
		transcript := readText(t, name)
		var results []gjson.Result
		for line := range strings.Lines(transcript) {
			if result := gjson.Get(line, "toolUseResult"); result.Get("oldString").Exists() {
				results = append(results, result)
			}
		}
		for e := range adapters.Read(name, strings.NewReader(transcript), adapters.Options{}) {
			if e.Problem != nil {
				t.Error(e.Problem)
			}
			if e.Change == nil {
				continue
			}
			if len(results) == 0 || !strings.HasSuffix(results[0].Get("filePath").Str, "/"+e.Change.Path) {
				t.Fatalf("%s:%d: an edit of %s that no result records", name, e.Line, e.Change.Path)
			}
			before := results[0].Get("originalFile").Str
			planner := plan.New(plan.FS(corpus.Tree{e.Change.Path: corpus.Plain(before)}.FS()), plan.Options{})
			verdict, _ := planner.Add(e)
			steps, _, err := planner.Steps(false)
			want := strings.ReplaceAll(before, results[0].Get("oldString").Str, results[0].Get("newString").Str)
			if err != nil || len(steps) != 1 || steps[0].After.Text != want {
				t.Errorf("%s:%d: wrong bytes: %v %v", name, e.Line, verdict.Problems, err)
			}
			results = results[1:]
			replayed++
		}
		if len(results) > 0 {
			t.Errorf("%s: %d recorded edits were not found", name, len(results))
		}
	}
	t.Logf("replayed %d edits", replayed)
}

func TestAiderHistory(t *testing.T) {
	type block struct{ path, old, new string }
	found := map[block]int{}
	history := apply.Find(publicData(t, "aider/chat-history.md.gz"))
	for e := range apply.Events(t.Context(), history, adapters.Options{}) {
		if c := e.Change; c != nil && len(c.Hunks) == 1 {
			found[block{c.Path, c.Hunks[0].Old, c.Hunks[0].New}]++
		} else if c != nil {
			found[block{c.Path, c.Old, c.New + c.Content}]++
		}
	}
	goldFile := publicData(t, "aider/chat-history-search-replace-gold.txt.gz")
	packed, err := gzip.NewReader(strings.NewReader(readText(t, goldFile)))
	must(t, err)
	gold, err := io.ReadAll(packed)
	must(t, err)
	goldBlock := regexp.MustCompile(`(?ms)^@@@ SEARCH: ([^\n]*) @{20}\n(.*?)^@{20}\n(.*?)^@@@ REPLACE @{20}$`)
	blocks := goldBlock.FindAllStringSubmatch(string(gold), -1)
	missed := 0
	for _, m := range blocks {
		b := block{m[1], m[2], m[3]}
		if found[b] == 0 {
			missed++
			t.Logf("not found: %s %.60q -> %.60q", b.path, b.old, b.new)
		}
	}
	t.Logf("found %d of %d", len(blocks)-missed, len(blocks))
	if len(blocks) != 577 || missed*100 > len(blocks) {
		t.Error("want 99% of 577")
	}
}

// spokenText takes a recorded stream's text out by the vendors' field names alone.
func spokenText(stream string) string {
	var text strings.Builder
	records := strings.Split(stream, "\n")
	if gjson.Valid(stream) {
		records = []string{stream}
	}
	for _, record := range records {
		record = strings.TrimPrefix(record, "data: ")
		for _, path := range []string{
			"choices.#(index==0).delta.content", "delta.text", `content.#(type=="text")#.text`,
			"message.content", "candidates.0.content.parts",
		} {
			for _, part := range gjson.Get(record, path).Array() {
				if !part.Get("thought").Bool() && strings.HasPrefix(record, "{") {
					text.WriteString(part.Str + part.Get("text").Str)
				}
			}
		}
	}
	return text.String()
}

func TestRecordedStreams(t *testing.T) {
	// Any other file has neither a change nor a problem.
	want := map[string][]string{
		"4cc50a6135d2.sse":                              {"truncated"},
		"incomplete_partial_json_response.txt":          {"truncated"},
		"vertexai-streaming-success-quotes-escaped.txt": {"truncated"}, // it has no finishReason
		"openai-apply-patch-tool.1.chunks.txt":          {"write"},
		"openai-apply-patch-tool.1.json":                {"write"},
		"openai-apply-patch-tool-delete.1.chunks.txt":   {"delete"},
	}
	for _, in := range apply.Find(publicData(t, "streams")) {
		t.Run(filepath.Base(in.Name), func(t *testing.T) {
			stream := readText(t, in.Name)
			var text strings.Builder
			var got []string
			for e := range adapters.Read("-", corpus.RandomChunks(stream, 1), adapters.Options{Text: &text}) {
				if e.Change != nil {
					got = append(got, string(e.Change.Op))
				} else if e.Problem != nil && (e.Problem.Code != change.Truncated || !slices.Contains(got, "truncated")) {
					got = append(got, string(e.Problem.Code))
				}
			}
			if want := want[filepath.Base(in.Name)]; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			withoutSpace := func(s string) string { return strings.Join(strings.Fields(s), "") }
			if got, want := withoutSpace(text.String()), withoutSpace(spokenText(stream)); got != want {
				t.Errorf("the text is\n%.300s\nwant\n%.300s", got, want)
			}
		})
	}
}
