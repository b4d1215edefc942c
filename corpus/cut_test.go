package corpus_test

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

// stepsOf returns the changes of a reply with one hunk to each, and the codes of its problems.
func stepsOf(reply string, opts adapters.Options) (steps []change.Change, codes []change.Code) {
	for e := range adapters.Read("-", strings.NewReader(reply), opts) {
		switch {
		case e.Problem != nil:
			codes = append(codes, e.Problem.Code)
		case e.Change == nil:
		case len(e.Change.Hunks) == 0:
			steps = append(steps, *e.Change)
		default:
			for _, h := range e.Change.Hunks {
				step := *e.Change
				step.Hunks = []change.Hunk{withoutLastContext(h)}
				steps = append(steps, step)
			}
		}
	}
	return steps, codes
}

// withoutLastContext drops the lines that end both sides: cut short, they still change nothing.
func withoutLastContext(h change.Hunk) change.Hunk {
	before, after := slices.Collect(strings.Lines(h.Old)), slices.Collect(strings.Lines(h.New))
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	h.Old = strings.Join(before, "")
	h.New = strings.Join(after, "")
	return h
}

// expectWholeSteps cuts reply at every byte, but for where looksWhole says that nothing can tell.
// Each prefix must be refused, or give only steps of the reply, as they are.
func expectWholeSteps(t *testing.T, reply string, opts adapters.Options, looksWhole func(prefix string) bool) {
	t.Helper()
	want, codes := stepsOf(reply, opts)
	if len(want) == 0 || len(codes) > 0 {
		t.Fatalf("the whole reply gives %d steps and the problems %v:\n%s", len(want), codes, reply)
	}
	for n := range len(reply) {
		got, codes := stepsOf(reply[:n], opts)
		if len(got) == 0 || len(codes) > 0 || looksWhole(reply[:n]) {
			continue
		}
		for _, step := range got {
			if !slices.ContainsFunc(want, func(whole change.Change) bool { return reflect.DeepEqual(step, whole) }) {
				t.Fatalf("the prefix\n%s\ngives\n%+v\nwant one of\n%+v", reply[:n], step, want)
			}
		}
	}
}

func nothingLooksWhole(string) bool { return false }

func TestNoPrefixGivesHalfAChange(t *testing.T) {
	for _, speller := range corpus.Spellers() {
		t.Run(speller.Format, func(t *testing.T) {
			t.Parallel()
			var opts adapters.Options
			opts.Formats, _ = adapters.Select("default", speller.Format)
			for seed := range uint64(6) {
				d := dice{Rand: rand.New(rand.NewPCG(seed, 7))}
				edits, _, _ := d.change(speller.Moves)
				reply := corpus.Spell(speller.Format, edits)
				// A rename with no similarity index is a whole diff before its hunks come.
				reply = strings.ReplaceAll(reply, "\nrename from", "\nsimilarity index 80%\nrename from")
				if seed%3 == 0 {
					reply = strings.ReplaceAll(reply, "\n", "\r\n")
				}
				expectWholeSteps(t, reply, opts, nothingLooksWhole)
			}
		})
	}
}

func TestNoPrefixOfAGitHeaderGivesHalfAChange(t *testing.T) {
	for _, reply := range []string{
		"diff --git a/old b/name\nsimilarity index 100%\nrename from old\nrename to name\n",
		"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n",
		"diff --git a/empty b/empty\nnew file mode 100755\nindex 0000000..e69de29\n",
		"diff --git a/name b/name\nnew file mode 100644\nindex 0000000..1234567\n" +
			"--- /dev/null\n+++ b/name\n@@ -0,0 +1,2 @@\n+one\n+two\n",
		"--- a/f\n+++ b/f\n@@ -1,2 +1 @@\n a\n-timeout = 3000\n",
	} {
		expectWholeSteps(t, reply, adapters.Options{}, nothingLooksWhole)
	}
}

func TestNoPrefixOfAnUncountedHunkGivesACutLine(t *testing.T) {
	// Without counts, a hunk may well end after any whole line but a removed one.
	looksWhole := regexp.MustCompile(`\n[ +].*\n$`).MatchString
	for _, counts := range []string{"@@ ... @@", "@@", "@@ -1 +1 @@"} {
		reply := "--- a/f\n+++ b/f\n" + counts + "\n-x = 100\n-y = 200\n+x = 3000\n+y = 4000\n last\n"
		expectWholeSteps(t, reply, adapters.Options{}, looksWhole)
	}
}

func TestAnEndedMessageNeedsNoLastNewline(t *testing.T) {
	for _, counts := range []string{"@@ -1 +1 @@", "@@ ... @@"} {
		for _, provider := range corpus.Providers() {
			stream, end := provider.Frame("--- a/f\n+++ b/f\n"+counts+"\n-x = 1\n+x = 30", 5)
			steps, codes := stepsOf(stream+end, adapters.Options{})
			if len(codes) > 0 || len(steps) != 1 || steps[0].Hunks[0].New != "x = 30\n" {
				t.Errorf("%s, ended: got %+v and %v", provider.Name, steps, codes)
			}
			steps, codes = stepsOf(stream, adapters.Options{})
			if len(steps) > 0 || !slices.Contains(codes, change.Truncated) {
				t.Errorf("%s, dropped: got %+v and %v", provider.Name, steps, codes)
			}
		}
	}
}
