package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply/plan"
)

// firstRelease is the commit whose history the tests use, since every clone has it.
const firstRelease = "937db2f"

var defaultHistories = []string{
	firstRelease,
	"golang.org/x/tools@v0.53.0..v0.54.0",
	"github.com/spf13/cobra@v1.8.0..v1.8.1",
	"github.com/go-git/go-git/v5@v5.11.0..v5.12.0",
}

const (
	minRewritesLanded = 85 // percent
	minPartedLines    = 20 // of a file that parts are cut from
)

// A rewrite is two versions of a file.
type rewrite struct{ path, before, after string }

func (w rewrite) isUsable() bool {
	isText := func(text string) bool {
		plain := utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\r\uFEFF")
		return plain && len(text) <= maxSource && strings.HasSuffix(text, "\n")
	}
	return w.before != w.after && isText(w.before) && isText(w.after)
}

// rewritesOf returns the changed files of "MODULE@OLD..NEW", or of each commit that a revision
// of the current repository names.
func rewritesOf(history string) ([]rewrite, error) {
	module, versions, _ := strings.Cut(history, "@")
	if older, newer, ok := strings.Cut(versions, ".."); ok {
		return moduleRewrites(module, older, newer)
	}
	return commitRewrites(history)
}

func commitRewrites(revision string) ([]rewrite, error) {
	log, err := exec.Command("git", "log", "--format=", "--raw", "--no-renames", "--no-abbrev", "--diff-filter=M",
		revision, "--").Output()
	if err != nil {
		return nil, fmt.Errorf("git log %s: %w", revision, err)
	}
	var rewrites []rewrite
	for line := range strings.Lines(string(log)) {
		fields := strings.Fields(line) // two modes, two blobs, "M" and the path
		if len(fields) != 6 || !strings.HasPrefix(fields[1], "100") {
			continue
		}
		before, beforeErr := exec.Command("git", "cat-file", "blob", fields[2]).Output()
		after, afterErr := exec.Command("git", "cat-file", "blob", fields[3]).Output()
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
		rewrites = append(rewrites, rewrite{fields[5], string(before), string(after)})
	}
	return rewrites, nil
}

func moduleRewrites(module, older, newer string) ([]rewrite, error) {
	before, beforeErr := openModule(module + "@" + older)
	after, afterErr := openModule(module + "@" + newer)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	var rewrites []rewrite
	for _, name := range after.paths {
		was, _ := before.text(name) // a file that is new, or no text, is not usable
		now, _ := after.text(name)
		rewrites = append(rewrites, rewrite{name, was, now})
	}
	return rewrites, nil
}

func openModule(version string) (*sourceTree, error) {
	download := exec.Command("go", "mod", "download", "-json", version)
	download.Dir = os.TempDir() // outside this module, whose go.sum must stay as it is
	out, err := download.Output()
	var module struct{ Dir string }
	if err := errors.Join(err, json.Unmarshal(out, &module)); err != nil {
		return nil, fmt.Errorf("go mod download %s: %w", version, err)
	}
	return openTree(module.Dir)
}

// A partKind is a way to cut a part from the lines of a file.
type partKind struct {
	name string
	cut  func(lines []string, r *rand.Rand) []string
}

// share returns between two percentages of n, and at least 1.
func share(r *rand.Rand, n, least, most int) int { return max(1, n*(least+r.IntN(most-least+1))/100) }

var partKinds = []partKind{
	{"top", func(lines []string, r *rand.Rand) []string { return lines[:share(r, len(lines), 20, 95)] }},
	{"middle", func(lines []string, r *rand.Rand) []string {
		return lines[share(r, len(lines), 5, 40):share(r, len(lines), 60, 95)]
	}},
	{"bottom", func(lines []string, r *rand.Rand) []string { return lines[share(r, len(lines), 5, 80):] }},
	{"top and bottom", func(lines []string, r *rand.Rand) []string {
		dropped := share(r, len(lines), 20, 70)
		from := 2 + r.IntN(len(lines)-dropped-3)
		return slices.Concat(lines[:from], lines[from+dropped:])
	}},
}

// lostBy returns how many lines part lacks that both versions have. A part that only leaves out
// lines which the rewrite added is a whole new version in its own right.
func (w rewrite) lostBy(part string) (lost int) {
	count := func(text string) map[string]int {
		counts := map[string]int{}
		for line := range strings.Lines(text) {
			counts[strings.TrimSpace(line)]++
		}
		return counts
	}
	inAfter, inPart := count(w.after), count(part)
	for line, n := range count(w.before) {
		if line != "" {
			lost += max(0, min(n, inAfter[line])-inPart[line])
		}
	}
	return lost
}

// overwrites reports whether a labelled code block with the text changes w's file. It prints any problem to log.
func (w rewrite) overwrites(text string, log io.Writer) (bool, error) {
	const fence = "``````"
	reply := fence + " title=\"" + w.path + "\"\n" + text + fence + "\n"
	planner := plannerFor(w.path, w.before, plan.Options{AllowSyntax: true}) // or no part of JSON would be a test
	for e := range adapters.Read("-", strings.NewReader(reply), adapters.Options{}) {
		if _, err := planner.Add(e); err != nil {
			return false, err
		}
	}
	steps, verdict, err := planner.Steps(false)
	for _, problem := range slices.Concat(planner.Verdict().Problems, verdict.Problems) {
		_, _ = fmt.Fprintln(log, problem)
	}
	return len(steps) == 1 && steps[0].Action == plan.Modified, err
}

// A tally counts the blocks that were sent, and those that overwrote their file.
type tally struct{ sent, written int }

func (t *tally) add(w rewrite, text string, log io.Writer) (bool, error) {
	written, err := w.overwrites(text, log)
	t.sent++
	if written {
		t.written++
	}
	return written, err
}

func (t tally) String() string { return fmt.Sprintf("%d of %d", t.written, t.sent) }

// scoreHistory sends each rewrite whole, and in each kind of part.
func scoreHistory(rewrites []rewrite, c config) (whole tally, parts []tally, err error) {
	r := rand.New(rand.NewPCG(c.seed, 0))
	parts = make([]tally, len(partKinds))
	for _, w := range rewrites {
		if _, err := whole.add(w, w.after, c.misses); err != nil {
			return whole, parts, err
		}
		lines := slices.Collect(strings.Lines(w.after))
		if len(lines) < minPartedLines {
			continue
		}
		for i, kind := range partKinds {
			part := strings.Join(kind.cut(lines, r), "")
			lost := w.lostBy(part)
			if lost == 0 {
				continue
			}
			written, err := parts[i].add(w, part, io.Discard)
			if err != nil {
				return whole, parts, err
			}
			if written {
				_, _ = fmt.Fprintf(c.misses, "%s: the %s part overwrote it, and lost %d of %d lines\n",
					w.path, kind.name, lost, len(lines))
			}
		}
	}
	return whole, parts, nil
}

// reportHistories prints how labelled code blocks fare on real history, and returns an error if a target is missed.
func reportHistories(out io.Writer, c config) error {
	table := "| history | whole rewrites that land | top parts that overwrite | middle | bottom | top and bottom |\n" +
		"|---|--:|--:|--:|--:|--:|\n"
	var missed error
	for _, history := range c.histories {
		rewrites, err := rewritesOf(history)
		if err != nil {
			return err
		}
		whole, parts, err := scoreHistory(slices.DeleteFunc(rewrites, func(w rewrite) bool { return !w.isUsable() }), c)
		if err != nil {
			return err
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s |\n", history, whole, parts[0], parts[1], parts[2], parts[3])
		if whole.written*100 < whole.sent*minRewritesLanded {
			missed = errors.Join(missed, fmt.Errorf("%s: under %d%% of whole rewrites land", history, minRewritesLanded))
		}
		if parts[0].written+parts[1].written+parts[2].written > 0 {
			missed = errors.Join(missed, fmt.Errorf("%s: a part of a file overwrote it", history))
		}
	}
	_, err := fmt.Fprintf(out, "\n%s", table)
	return errors.Join(err, missed)
}
