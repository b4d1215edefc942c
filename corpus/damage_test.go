package corpus_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
)

// A damage is one way to get one byte wrong.
type damage uint8

const (
	dropByte damage = iota
	replaceByte
	insertByte
	damages // how many there are
)

func (d damage) to(text string, at int, b byte) string {
	switch d {
	case dropByte:
		return text[:at] + text[at+1:]
	case replaceByte:
		return text[:at] + string([]byte{b}) + text[at+1:]
	default:
		return text[:at] + string([]byte{b}) + text[at:]
	}
}

// A specimen is a reply with several edits, and the files that it changes.
type specimen struct {
	reply  string
	markup []int // the offsets that touch no path and no line of a file
	opts   apply.Options
	files  []apply.File
}

// newSpecimen spells an edit of each kind that the format has, in an order that the seed picks.
func newSpecimen(t testing.TB, speller corpus.Speller, seed uint64) specimen {
	t.Helper()
	hunk := func(line int) corpus.Hunk {
		text := func(word string) string { return fmt.Sprintf("%s%d();\n", word, line) }
		return corpus.Hunk{Line: line, Above: text("above"), Cut: text("cut"), Put: text("put"), Rest: text("rest")}
	}
	edited := func(path string, hunks ...corpus.Hunk) corpus.Edit {
		e := corpus.Edit{Path: path, Hunks: hunks}
		for _, h := range hunks {
			e.Before += h.Above + h.Cut + h.Rest
			e.After += h.Above + h.Put + h.Rest
		}
		return e
	}
	edits := []corpus.Edit{
		edited("one.go", hunk(1), hunk(4)), edited("two.go", hunk(1)), {Path: "made.go", New: true, After: "made();\n"},
	}
	if speller.Moves {
		moved := edited("here.go", hunk(1))
		moved.To = "moved.go"
		edits = append(edits, moved, corpus.Edit{Path: "gone.go", Gone: true, Before: "gone();\n"})
	}
	rand.New(rand.NewPCG(seed, 3)).Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })

	s := specimen{reply: "Here you go.\n\n" + corpus.Spell(speller.Format, edits) + "\nThat is all.\n"}
	tree := corpus.Tree{}
	masked := s.reply
	for _, e := range edits {
		if !e.New {
			tree[e.Path] = corpus.Plain(e.Before)
		}
		for _, text := range strings.Fields(e.Path + " " + e.To + " " + e.Before + e.After) {
			masked = strings.ReplaceAll(masked, text, strings.Repeat("\x00", len(text)))
		}
	}
	masked = strings.NewReplacer("a/\x00", "\x00\x00\x00", "b/\x00", "\x00\x00\x00").Replace(masked)
	for i := range len(masked) {
		touchesText := strings.Contains(masked[max(0, i-1):min(len(masked), i+2)], "\x00")
		if !touchesText {
			s.markup = append(s.markup, i)
		}
	}
	s.opts = apply.Options{Tree: tree.FS(), KeepGoing: true}
	whole := s.run(t, s.reply)
	if len(whole.Problems)+len(whole.Notes) > 0 || len(whole.Files) != len(edits) {
		t.Fatalf("undamaged, the reply gives %+v\n%s", whole, s.reply)
	}
	s.files = whole.Files
	return s
}

func (s *specimen) run(t testing.TB, reply string) *apply.Report {
	t.Helper()
	report, err := apply.Stream(t.Context(), strings.NewReader(reply), s.opts)
	if report == nil {
		t.Fatal(err)
	}
	return report
}

// isOtherMarkup reports whether the damage at the start of text has a meaning of its own:
// a backtick makes a tag a mention, and a mark makes a patch's header a line of a hunk.
func isOtherMarkup(text string) bool {
	return strings.HasPrefix(text, "`<") || strings.HasPrefix(text, "+*** ")
}

// check fails if the damaged reply lands some of its edits, and says nothing of the others.
func (s *specimen) check(t *testing.T, at int, how damage, b byte) {
	t.Helper()
	damaged := how.to(s.reply, at, b)
	if isOtherMarkup(damaged[at:]) {
		return
	}
	report := s.run(t, damaged)
	isSilent := len(report.Problems)+len(report.Notes) == 0
	// Damage at the edge of a file's text may add a line to it, which is no lost edit.
	hasAll := slices.EqualFunc(report.Files, s.files, func(got, want apply.File) bool {
		return got.Path == want.Path && got.Action == want.Action && got.Added >= want.Added
	})
	if isSilent && !hasAll {
		t.Errorf("with %q, the run has only %v", damaged[max(0, at-30):min(len(damaged), at+30)], report.Files)
	}
}

// markedSpellers leaves out the fenced format, whose blocks have no markup of their own.
func markedSpellers() []corpus.Speller {
	return slices.DeleteFunc(corpus.Spellers(), func(s corpus.Speller) bool { return s.Format == "fenced" })
}

func TestOneDamagedByteLosesNoEditInSilence(t *testing.T) {
	for _, speller := range markedSpellers() {
		t.Run(speller.Format, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(2) {
				s := newSpecimen(t, speller, seed)
				for _, at := range s.markup {
					s.check(t, at, dropByte, 0)
					for _, b := range []byte("x \n`") {
						s.check(t, at, replaceByte, b)
						s.check(t, at, insertByte, b)
					}
				}
			}
		})
	}
}

func FuzzDamage(f *testing.F) {
	spellers := markedSpellers()
	for i := range spellers {
		f.Add(uint8(i), uint64(i), uint16(20), uint8(replaceByte), byte('`'))
	}
	f.Fuzz(func(t *testing.T, format uint8, seed uint64, place uint16, how uint8, b byte) {
		s := newSpecimen(t, spellers[int(format)%len(spellers)], seed)
		s.check(t, s.markup[int(place)%len(s.markup)], damage(how)%damages, b)
	})
}
