package parse

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestABulkyTextOutlivesTheWindowsReading(t *testing.T) {
	lines := []string{"a", "b", "c", "d"}
	for i, letter := range lines {
		lines[i] = strings.Repeat(letter, 3*bulky) + "\n"
	}
	w := NewBuffer(strings.NewReader(strings.Join(lines, "")), 4*bulky)
	var texts []string
	for range lines {
		n := len(w.Line(0))
		texts = append(texts, w.Text(0, n))
		w.Skip(n)
	}
	w.reset(strings.NewReader("another message"))
	w.Line(0)
	for i, text := range texts {
		if text != lines[i] {
			t.Errorf("line %d was overwritten", i+1)
		}
	}
}

func TestADetachedTextOutlivesItsBuffer(t *testing.T) {
	for _, size := range []int{10, 3 * bulky} {
		want := strings.Repeat("x", size)
		text, rest := Detach(Append([]byte("head"), want), len("head"))
		rest = Append(rest, "tail")
		if text != want || string(rest) != "headtail" {
			t.Errorf("%d bytes: the text changed, or the buffer holds %.20q", size, rest)
		}
	}
}

func TestPlacesCountFoldedLineEndings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var input strings.Builder
	var starts []int64
	for range 2000 {
		starts = append(starts, int64(input.Len()))
		input.WriteString(strings.Repeat("x", random.IntN(150)))
		input.WriteString([]string{"\n", "\r\n"}[random.IntN(2)])
	}
	w := &Buffer{Window{limit: bulky, foldCRLF: true}}
	w.reset(strings.NewReader(input.String()))
	for i, want := range starts {
		if got := w.Pos(); got.Offset != want || got.Line != i+1 {
			t.Fatalf("line %d at offset %d is given as %+v", i+1, want, got)
		}
		w.Skip(len(w.Line(0)))
	}
}
