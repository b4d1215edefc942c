package plan_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func oneOf[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// The model keeps a slot for each line that the turn began with, so it never
// has to renumber.
func TestLineNumbersAgreeWithSlots(t *testing.T) {
	type slot struct {
		inserted, text string
		gone, inside   bool // its line was removed; so was the one before, by the same change
	}
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		count := 1 + r.IntN(30)
		slots := make([]slot, count+1)
		for i := range count {
			slots[i].text = fmt.Sprintf("line %d\n", i)
		}
		files := tree{"f": numbered("line %d\n", count)}
		var changes do
		wantCodes := ""
		for n := 0; n < 12 && wantCodes == ""; n++ {
			first, text := r.IntN(count+1), strings.Repeat(fmt.Sprintf("new %d\n", n), 1+r.IntN(3))
			last, old, whole := min(first+r.IntN(3), count-1), "", true
			for i := first; i <= last; i++ {
				old, whole = old+slots[i].text, whole && !slots[i].gone && (i == first || slots[i].inserted == "")
			}
			switch op := r.IntN(3); {
			case op == 0 || first == count:
				if changes, slots[first].inserted = append(changes, insert(first+1, text)),
					slots[first].inserted+text; slots[first].inside {
					wantCodes = "conflict"
				}
				continue
			case !whole:
				continue
			case op == 1:
				changes, text = append(changes, deleteLines(first+1, last+1)), ""
			default:
				text = oneOf(r, text, "")
				changes = append(changes, onLines(old, text))
			}
			for i := first; i <= last; i++ {
				slots[i].text, slots[i].gone, slots[i].inside, text = text, true, i > first, ""
			}
		}
		want := ""
		for _, s := range slots {
			want += s.inserted + s.text
		}
		steps, verdict := fit(t, files, plan.Options{}, changes...)
		if got := files.after(steps)["f"]; codes(verdict) != wantCodes || wantCodes == "" && got != want {
			t.Fatalf("seed %d: got %q, %s; want %q, %s\n%+v", seed, got, codes(verdict), want, wantCodes, changes)
		}
	}
}

func scraps(r *rand.Rand, most int) string {
	var out strings.Builder
	for range r.IntN(most + 1) {
		out.WriteString(oneOf(r, "a", "b", "word", "\n", "\n", "\n", "\r\n", " ", "  ", "\t", "“", `"`, "\u00A0",
			"&lt;", "<"))
	}
	return out.String()
}

func TestBytesOutsideAnEditStay(t *testing.T) {
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 1))
		before, after, text := oneOf(r, "", "\uFEFF", "\xff")+scraps(r, 12), scraps(r, 12),
			strings.ReplaceAll(scraps(r, 4), "\r", "")
		text = strings.NewReplacer("“", "", "\u00A0", "").Replace(text) // the file may not be UTF-8
		files := tree{"f": before + "[" + oneOf(r, "\n", "\r\n") + "]" + after}
		steps, verdict := fit(t, files, plan.Options{}, replace("["+oneOf(r, "\n", "\r\n", " \n")+"]", "("+text+")"))
		got := files.after(steps)["f"]
		if len(verdict.Problems) > 0 || !strings.HasPrefix(got, before+"(") || !strings.HasSuffix(got, ")"+after) {
			t.Fatalf("seed %d: %q became %q", seed, files["f"], got)
		}
	}
}

func randomChange(r *rand.Rand, file string) change.Change {
	quote := func() string {
		at := r.IntN(len(file) + 1)
		text := strings.ToValidUTF8(file[at:min(len(file), at+r.IntN(12))], "")
		return oneOf(r, text, text, strings.ReplaceAll(text, "\n", " \n"), strings.ReplaceAll(text, "\t", "  "),
			scraps(r, 4))
	}
	place := oneOf(r, change.Unique, change.First, change.Every)
	c := change.Change{
		Op: oneOf(r, change.Replace, change.Replace, change.Replace, change.Patch, change.Insert,
			change.DeleteLines, change.Append, change.Prepend, change.Write),
		Start: r.IntN(5), End: r.IntN(5), Place: place, Span: oneOf(r, change.Substring, change.Lines, change.Block),
		Content: scraps(r, 4), Old: quote(), New: scraps(r, 4),
	}
	if c.Op == change.Patch {
		c.Hunks = []change.Hunk{{Old: quote(), New: c.New, Line: c.Start, Place: place, AtEnd: r.IntN(4) == 0,
			Anchors: []string{quote()}[:r.IntN(2)]}}
	}
	return c
}

// What the planner keeps between changes (endings, skeleton) must never show:
// each turn gives what a new planner would.
func TestEarlierTurnsLeaveNoTrace(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 2))
		opts := plan.Options{ByteExact: r.IntN(5) == 0}
		files := tree{"f": scraps(r, 20)}
		var turns do
		want := files
		for range 5 {
			c := randomChange(r, want["f"])
			if steps, verdict := fit(t, want, opts, c); len(verdict.Problems) == 0 {
				want, turns = want.after(steps), append(turns, c, nextTurn)
			}
		}
		steps, verdict := fit(t, files, opts, turns...)
		toLF := strings.NewReplacer("\r", "").Replace
		if got := files.after(steps)["f"]; len(verdict.Problems) > 0 || toLF(got) != toLF(want["f"]) {
			t.Fatalf("seed %d: %q became %q, not %q: %v\n%+v", seed, files["f"], got, want["f"], verdict.Problems,
				turns)
		}
	}
}

func TestSecretsAreNeverQuoted(t *testing.T) {
	const secret = "hunter2"
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := scraps(r, 10) + secret + scraps(r, 10) + secret + "\n"
		changes, name := do{}, "a.env"
		if r.IntN(2) == 0 {
			changes, name = do{rename(name, "moved")}, "moved"
		}
		for range 4 {
			changes = append(changes, in(name, randomChange(r, text)))
		}
		_, verdict := fit(t, tree{"a.env": text}, plan.Options{ByteExact: r.IntN(5) == 0}, changes...)
		for _, problem := range verdict.Problems {
			if strings.Contains(problem.Message, secret) || strings.Contains(problem.Message, "\n") {
				t.Fatalf("seed %d: %s", seed, problem.Message)
			}
		}
	}
}
