package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/inlay/inlay/corpus"
)

// manualSteps is a careful person's `git apply`: a path-scoped commit before and after.
const manualSteps = `set -e
patch=$1; shift
git rev-parse --is-inside-work-tree; git config user.name; git config user.email
snapshot() {
	message=$1; shift
	git diff --cached --quiet -- "$@"
	if [ -n "$(git status --porcelain -- "$@")" ]; then
		git add -A -- "$@"
		git commit -q --only -m "$message" -- "$@"
	fi
	git rev-parse HEAD
}
snapshot pre "$@"
git apply --whitespace=nowarn "$patch"
snapshot post "$@"
`

// A project is a repository whose target files have changes that are not committed.
type project struct {
	*bench
	dir           string
	edits         []corpus.Edit
	before, after corpus.Tree
	round         int
}

func (b *bench) project(name string, edits []corpus.Edit, otherFiles int) *project {
	p := &project{bench: b, dir: filepath.Join(b.work, name), edits: edits}
	p.before, p.after = trees(edits)
	others := corpus.Tree{}
	for i := range otherFiles {
		others[fmt.Sprintf("other/%d/%d.txt", i/100, i)] = corpus.Plain(fmt.Sprintln(i % 100))
	}
	check(others.Write(p.dir))
	check(p.before.Write(p.dir))
	git(p.dir, "init", "-q")
	settings := map[string]string{
		"user.name": "bench", "user.email": "bench@example.invalid", "gc.auto": "0", "maintenance.auto": "false",
	}
	for key, value := range settings {
		git(p.dir, "config", key, value)
	}
	git(p.dir, "add", "-A")
	git(p.dir, "commit", "-qm", "start")
	return p
}

// dirt is the uncommitted line at the end of each target file. It is new in every
// round, so that no contender finds its objects stored already.
func (p *project) dirt() string { return fmt.Sprintf("// round %d\n", p.round) }

func (p *project) reset() {
	p.round++
	for path, f := range p.before {
		check(os.WriteFile(filepath.Join(p.dir, path), []byte(f.Text+p.dirt()), 0o644))
	}
	syncDisk()
}

// syncDisk keeps a contender from paying for the writes that set it up. Not every system has the command.
func syncDisk() { _ = job{args: []string{"sync"}}.command().Run() }

func (p *project) expect(want corpus.Tree) func() {
	return func() {
		for path, f := range want {
			if string(must(os.ReadFile(filepath.Join(p.dir, path)))) != f.Text+p.dirt() {
				log.Panicf("%s is not as the edits want it", filepath.Join(p.dir, path))
			}
		}
	}
}

func (p *project) job(format string, args ...string) job {
	reply := p.save(filepath.Base(p.dir)+"."+format, corpus.Spell(format, p.edits))
	return job{dir: p.dir, args: args, stdin: reply, before: p.reset, after: p.expect(p.after)}
}

func (p *project) manual() job {
	j := p.job("diff", "sh", "-c", manualSteps, "sh", "-")
	for _, e := range p.edits {
		j.args = append(j.args, e.Path)
	}
	return j
}

// apply times replies of the usual sizes.
func (b *bench) apply() {
	applyHeader("a usual reply")
	b.compareApply("one edit", b.project("one", b.edits(1, 1), 200))
	b.compareApply("15 edits in 5 files", b.project("usual", b.edits(5, 3), 200))
}

// large times a large reply, and a large repository, which takes a while to make.
func (b *bench) large() {
	applyHeader("a large reply or repository")
	b.compareApply("1,000 edits in 200 files", b.project("many", b.edits(200, 5), 0))
	b.compareApply("one edit among 100,000 files", b.project("wide", b.edits(1, 1), 100_000))
}

func applyHeader(what string) {
	header("`inlay apply`, guarded and synced: "+what, "time", "beside", "its time", "times as fast")
}

// compareApply prints a row for each peer that can make a project's edits.
func (b *bench) compareApply(name string, p *project) {
	compare := func(name string, ours job, peerName string, peer job) {
		t := b.medians(ours.run, peer.run)
		row(name, ms(t[0]), peerName, ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
	}
	const manual = "`git apply` in manual git steps"
	compare(name, p.job("replit", b.inlay, "apply"), manual, p.manual())
	compare("`--commit`, "+name, p.job("replit", b.inlay, "apply", "--commit"), manual, p.manual())
	if b.codex == "" {
		return
	}
	// Codex's binary acts as apply_patch when it is called by that name.
	applyPatch := filepath.Join(p.dir+"-tools", "apply_patch")
	check(os.Mkdir(filepath.Dir(applyPatch), 0o755))
	check(os.Symlink(must(filepath.Abs(b.codex)), applyPatch))
	const codex = "Codex's `apply_patch`, unguarded"
	compare(name, p.job("apply-patch", b.inlay, "apply"), codex, p.job("apply-patch", applyPatch))
}

func (b *bench) scale() {
	header("work", "time", "at ten times the size", "growth")
	compare := func(name string, small, large job) {
		t := b.medians(small.run, large.run)
		row(name, ms(t[0]), ms(t[1]), ratio(t[1].Seconds(), t[0].Seconds()))
	}
	few, many := b.project("few", b.edits(20, 5), 0), b.project("more", b.edits(200, 5), 0)
	both := func(name string, jobOf func(*project) job) {
		compare(name+", 100 edits in 20 files", jobOf(few), jobOf(many))
	}
	both("`apply`", func(p *project) job { return p.job("replit", b.inlay, "apply") })
	both("`apply --commit`", func(p *project) job { return p.job("replit", b.inlay, "apply", "--commit") })
	both("`apply --dry-run`", func(p *project) job {
		j := p.job("replit", b.inlay, "apply", "--dry-run")
		j.after = p.expect(p.before)
		return j
	})
	both("`undo`", func(p *project) job {
		first := p.job("replit", b.inlay, "apply")
		return job{
			dir:    p.dir,
			args:   []string{b.inlay, "undo"},
			before: func() { first.run() },
			after:  p.expect(p.before),
		}
	})
	scattered := func(size, n int) job {
		edit := b.edit(b.numbered(size, math.MaxInt), n, 120)
		return b.project(fmt.Sprint("big", n), []corpus.Edit{edit}, 0).job("replit", b.inlay, "apply")
	}
	compare("1,000 edits in one 5 MB file", scattered(5e6, 1000), scattered(50e6, 10_000))
	compare("a whole rewrite of 2,000 lines", b.rewrite(2000), b.rewrite(20_000))
}

// numbered joins sources into one file, in which every fourth line is made unique.
func (b *bench) numbered(size, lines int) source {
	var out strings.Builder
	n := 0 // lines so far
	for i := 0; ; i++ {
		for line := range strings.Lines(b.sources[i%len(b.sources)].text) {
			n++
			if out.Len() > size || n > lines {
				return source{"big.go", out.String()}
			}
			if n%4 == 0 {
				line = fmt.Sprintf("%s // %d\n", line[:len(line)-1], n)
			}
			out.WriteString(line)
		}
	}
}

func (b *bench) rewrite(lines int) job {
	old := b.numbered(math.MaxInt, lines)
	edit := corpus.Edit{Path: old.path, New: true, Before: old.text, After: strings.ReplaceAll(old.text, "e", "E")}
	p := b.project(fmt.Sprint("rewrite", lines), []corpus.Edit{edit}, 0)
	j := p.job("replit", b.inlay, "apply")
	j.after = func() {
		if string(must(os.ReadFile(filepath.Join(p.dir, old.path)))) != p.edits[0].After {
			log.Panic("the rewrite is not in place")
		}
	}
	return j
}
