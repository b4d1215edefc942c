package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"strings"
	"unicode/utf8"
)

const maxSource = 128 << 10 // bytes of a file that is edited

var languages = map[string]string{
	".go": "Go", ".s": "assembly", ".c": "C", ".h": "C", ".cc": "C", ".html": "HTML",
	".bash": "shell", ".sh": "shell", ".rc": "shell",
	".js": "other", ".css": "other", ".py": "other", ".pl": "other", ".md": "other", ".json": "other",
}

// shares weights the languages. If files were drawn evenly, nearly every edit would be to Go.
var shares = []string{"Go", "Go", "Go", "Go", "assembly", "assembly", "C", "shell", "HTML", "other"}

type sourceTree struct {
	fs.FS
	paths      []string
	byLanguage map[string][]string
}

func openGoTree() (*sourceTree, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	return openTree(strings.TrimSpace(string(root)))
}

func openTree(root string) (*sourceTree, error) {
	t := &sourceTree{FS: os.DirFS(root), byLanguage: map[string][]string{}}
	return t, fs.WalkDir(t, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			t.paths = append(t.paths, name)
			language := languages[path.Ext(name)]
			t.byLanguage[language] = append(t.byLanguage[language], name)
		}
		return err
	})
}

// text returns a file's text, or "" if it is not UTF-8 text.
func (t *sourceTree) text(name string) (string, error) {
	data, err := fs.ReadFile(t, name)
	if text := string(data); utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text, err
	}
	return "", err
}

// A source is a file with LF endings, as lines without them.
type source struct {
	path  string
	lines []string
	unit  string // one level of indentation
}

func (t *sourceTree) draw(r *rand.Rand) (source, error) {
	for {
		names := t.byLanguage[pick(r, shares)]
		if len(names) == 0 {
			continue
		}
		name := pick(r, names)
		text, err := t.text(name)
		if err != nil {
			return source{}, err
		}
		rightSize := len(text) <= maxSource && strings.Count(text, "\n") >= 10
		plainEndings := strings.HasSuffix(text, "\n") && !strings.ContainsAny(text, "\r\uFEFF")
		if rightSize && plainEndings {
			lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
			return source{name, lines, unitOf(lines)}, nil
		}
	}
}

// unitOf returns the commonest step from one line's indentation to the next one's.
func unitOf(lines []string) (unit string) {
	steps := map[string]int{}
	for i := 1; i < len(lines); i++ {
		if step, ok := strings.CutPrefix(indentOf(lines[i]), indentOf(lines[i-1])); ok && step != "" && step != " " {
			steps[step]++
			if steps[step] > steps[unit] {
				unit = step
			}
		}
	}
	return cmp.Or(unit, "\t")
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func blank(line string) bool { return strings.TrimSpace(line) == "" }

func joined(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
