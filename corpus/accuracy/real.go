package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/inlay/inlay/parse/change"
)

// A mistake is an edit that a coding agent's own tool rejected, with its model-labelled outcome.
type mistake struct {
	ID         string  `json:"id"`
	Cause      string  `json:"cause"`
	Name       string  `json:"name"`
	Before     string  `json:"before"`
	Old        string  `json:"old"`
	New        string  `json:"new"`
	ReplaceAll bool    `json:"replace_all"`
	After      *string `json:"after"`      // nil if only a refusal is right
	OrRefused  bool    `json:"or_refused"` // a refusal is acceptable too
}

// readMistakes reads a gzipped file with a mistake on each line.
func readMistakes(name string) ([]mistake, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var all []mistake
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var m mistake
		if err := decoder.Decode(&m); err != nil {
			return nil, fmt.Errorf("%s: record %d: %w", name, len(all)+1, err)
		}
		all = append(all, m)
	}
	return all, nil
}

// A realScore counts what became of the mistakes with one cause.
type realScore struct {
	edits, fixable int // the latter have one right result
	right, refused int
	wrong          int
	missed         int // refused, though the label does not accept that
}

// add sends m, and describes the outcome if it is a miss.
func (s *realScore) add(m mistake) (miss string, err error) {
	c := change.Change{Op: change.Replace, Path: m.Name, Old: m.Old, New: m.New}
	if m.ReplaceAll {
		c.Place = change.Every
	}
	got, problem, err := planEvents(slices.Values([]change.Event{{Turn: 1, Change: &c}}), m.Name, m.Before)
	if err != nil {
		return "", err
	}
	s.edits++
	if m.After != nil {
		s.fixable++
	}
	switch {
	case problem != nil:
		s.refused++
		if !m.OrRefused {
			s.missed++
			miss = "refused\n" + problem.Message
		}
	case m.After == nil:
		s.wrong++
		miss = "WRONG: applied, where only a refusal is right"
	case got == *m.After:
		s.right++
	default:
		s.wrong++
		miss = "WRONG: " + firstDifference(got, *m.After)
	}
	return miss, nil
}

// reportMistakes prints a table of the real mistakes in c.mistakes, by cause. It fails if one
// lands wrongly, or is refused though its label does not accept that.
func reportMistakes(out io.Writer, c config) error {
	all, err := readMistakes(c.mistakes)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = fmt.Fprintf(out, "Real mistakes are skipped: there is no file %q.\n\n", c.mistakes)
		return err
	}
	if err != nil {
		return err
	}
	byCause := map[string]realScore{}
	for _, m := range all {
		s := byCause[m.Cause]
		miss, err := s.add(m)
		if err != nil {
			return err
		}
		byCause[m.Cause] = s
		if miss != "" {
			_, _ = fmt.Fprintf(c.misses, "== %s, %s, %s: %s\n", m.ID, m.Cause, m.Name, miss)
		}
	}
	var table strings.Builder
	table.WriteString("| cause | edits | with one right result | right | refused | wrong |\n|---|--:|--:|--:|--:|--:|\n")
	row := func(name string, s realScore) {
		fmt.Fprintf(&table, "| %s | %d | %d | %d | %d | %d |\n", name, s.edits, s.fixable, s.right, s.refused, s.wrong)
	}
	var sum realScore
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		row(cause, byCause[cause])
		sum = sum.plus(byCause[cause])
	}
	row("**all**", sum)
	if _, err := fmt.Fprintln(out, &table); err != nil {
		return err
	}
	if sum.wrong+sum.missed > 0 {
		return fmt.Errorf("of the real mistakes, %d land wrongly and %d are refused needlessly; the targets are none",
			sum.wrong, sum.missed)
	}
	return nil
}

func (s realScore) plus(other realScore) realScore {
	return realScore{
		edits:   s.edits + other.edits,
		fixable: s.fixable + other.fixable,
		right:   s.right + other.right,
		refused: s.refused + other.refused,
		wrong:   s.wrong + other.wrong,
		missed:  s.missed + other.missed,
	}
}
