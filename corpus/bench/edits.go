package main

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/inlay/inlay/corpus"
)

// A source is a file of the Go tree.
type source struct{ path, text string }

// lookAlike finds text that some format could not carry as it is.
var lookAlike = regexp.MustCompile("(?m)^\\s*(=====|-----|<<<<<|>>>>>|\\+\\+\\+\\+\\+|```|\\*\\*\\* )|\r|\x00")

func (b *bench) loadSources() {
	if b.sources == nil {
		root := filepath.Join(strings.TrimSpace(job{args: []string{"go", "env", "GOROOT"}}.output()), "src")
		check(fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || entry.IsDir() || strings.Contains(path, "testdata") {
				return err
			}
			if size := must(entry.Info()).Size(); size > 12<<10 && size < 40<<10 {
				if text := string(must(os.ReadFile(filepath.Join(root, path)))); !lookAlike.MatchString(text) {
					b.sources = append(b.sources, source{path, text})
				}
			}
			return nil
		}))
	}
	slices.SortFunc(b.sources, func(x, y source) int { return strings.Compare(x.path, y.path) })
	b.Shuffle(len(b.sources), func(i, j int) { b.sources[i], b.sources[j] = b.sources[j], b.sources[i] })
}

// edit rewrites n stretches of about size bytes each, spread over a file. It has
// fewer hunks if some of the stretches occur twice.
func (b *bench) edit(s source, n, size int) corpus.Edit {
	e := corpus.Edit{Path: s.path, Before: s.text}
	lines := slices.Collect(strings.Lines(s.text))
	var after strings.Builder
	done := 0 // lines of the file that after covers
	span := len(lines) / n
	for i := range n {
		from := max(done+1, i*span+b.IntN(span/4+1))
		to := from + 3
		for bytes := 0; to+3 < len(lines) && bytes < size; to++ {
			bytes += len(lines[to])
		}
		if to+3 >= len(lines) {
			break
		}
		h := corpus.Hunk{
			Line:  from + 1,
			Above: strings.Join(lines[from:from+3], ""),
			Cut:   strings.Join(lines[from+3:to], ""),
			Rest:  strings.Join(lines[to:to+3], ""),
		}
		h.Put = strings.ReplaceAll(h.Cut, "e", "E") + "\t// reworked\n"
		// Many edits go only to a file of numbered lines, which needs no such search. strings.Count would
		// miss places that overlap.
		old := strings.TrimSpace(h.Above + h.Cut + h.Rest)
		if n < 100 && strings.Index(s.text, old) != strings.LastIndex(s.text, old) {
			continue
		}
		after.WriteString(strings.Join(lines[done:from+3], "") + h.Put)
		e.Hunks = append(e.Hunks, h)
		done = to + 3
		after.WriteString(h.Rest)
	}
	e.After = after.String() + strings.Join(lines[done:], "")
	return e
}

// edits returns some files with perFile small edits each.
func (b *bench) edits(files, perFile int) (edits []corpus.Edit) {
	for _, s := range b.sources {
		if e := b.edit(s, perFile, 120); len(e.Hunks) == perFile {
			edits = append(edits, e)
			if len(edits) == files {
				return edits
			}
		}
	}
	log.Panic("the Go tree has too few files")
	return nil
}

// bulk returns edits that take about 2 KB each, and total bytes, as Replit tags.
func (b *bench) bulk(total int) (edits []corpus.Edit) {
	for i, size := 0, 0; size < total; i++ {
		e := b.edit(b.sources[i%len(b.sources)], 1, 720)
		size += len(corpus.Spell("replit", []corpus.Edit{e}))
		if len(e.Hunks) == 1 {
			e.After = e.Hunks[0].Cut + e.Hunks[0].Put // for the formats that only write whole files
			edits = append(edits, e)
		}
	}
	return edits
}

func trees(edits []corpus.Edit) (before, after corpus.Tree) {
	before, after = corpus.Tree{}, corpus.Tree{}
	for _, e := range edits {
		before[e.Path], after[e.Path] = corpus.Plain(e.Before), corpus.Plain(e.After)
	}
	return before, after
}
