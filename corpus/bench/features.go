package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
)

// replyStyles are ways to write one file's edit that take different paths through inlay.
var replyStyles = []struct {
	name  string
	spell func(corpus.Edit) string
}{
	{"SEARCH/REPLACE", eachHunk(func(path, from, to string, _ int) string { return searchReplace(path, from, to) })},
	{"the same, with line numbers", eachHunk(func(path, from, to string, line int) string {
		return searchReplace(path, withNumbers(from, line), to)
	})},
	{"tool calls as text", eachHunk(func(path, from, to string, _ int) string {
		const call = `{"name": "edit", "arguments": {"path": %s, "old_string": %s, "new_string": %s}}`
		return "<tool_call>\n" + fmt.Sprintf(call, corpus.Quote(path), corpus.Quote(from), corpus.Quote(to)) +
			"\n</tool_call>\n"
	})},
	{"chat: before and after", eachHunk(func(path, from, to string, _ int) string {
		return "In `" + path + "`, replace:\n\n```go\n" + from + "```\n\nwith:\n\n```go\n" + to + "```\n\n"
	})},
	{"chat: whole files", func(e corpus.Edit) string {
		return "Here is the complete file `" + e.Path + "`:\n\n```go\n" + e.After + "```\n\n"
	}},
	{"chat: here-documents", func(e corpus.Edit) string {
		return "```bash\ncat > " + e.Path + " <<'END_OF_FILE'\n" + e.After + "END_OF_FILE\n```\n\n"
	}},
}

func eachHunk(spell func(path, from, to string, line int) string) func(corpus.Edit) string {
	return func(e corpus.Edit) string {
		var out strings.Builder
		for _, h := range e.Hunks {
			out.WriteString(spell(e.Path, h.Above+h.Cut+h.Rest, h.Above+h.Put+h.Rest, h.Line))
		}
		return out.String()
	}
}

func searchReplace(path, from, to string) string {
	return path + "\n<<<<<<< SEARCH\n" + from + "=======\n" + to + ">>>>>>> REPLACE\n\n"
}

func withNumbers(text string, first int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&out, "%6d\t%s", first, line)
		first++
	}
	return out.String()
}

// features times each style of reply through the command, the library and the
// server, and the commands on sessions, each on 10 files and on 100.
func (b *bench) features() {
	server := filepath.Join(b.work, "inlay-mcp")
	job{args: []string{"go", "build", "-o", server, "github.com/inlay/inlay/cmd/inlay-mcp"}}.run()
	projects := []*project{b.project("ten", b.edits(10, 1), 0), b.project("hundred", b.edits(100, 1), 0)}
	var sessions []*mcp.ClientSession
	for _, p := range projects {
		transport := &mcp.CommandTransport{Command: exec.Command(server, "-C", p.dir)}
		client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
		sessions = append(sessions, must(client.Connect(context.Background(), transport, nil)))
	}
	header("one edit a file, in ms for 10 files and for 100", "`inlay apply`", "with `--events`", "library", "server")
	for _, style := range replyStyles {
		var times [][]time.Duration
		for i, p := range projects {
			times = append(times, b.medians(p.waysToApply(style.spell, sessions[i])...))
		}
		cells := []string{style.name}
		for way := range times[0] {
			cells = append(cells, bothSizes(times[0][way], times[1][way]))
		}
		row(cells...)
	}
	for _, session := range sessions {
		check(session.Close())
	}
	b.sessionCommands(projects[0], projects[1])
}

func bothSizes(small, large time.Duration) string {
	return fmt.Sprintf("%.1f, %.1f", small.Seconds()*1e3, large.Seconds()*1e3)
}

// waysToApply returns a timed run of p's edits for each column of the table.
func (p *project) waysToApply(spell func(corpus.Edit) string, session *mcp.ClientSession) []func() time.Duration {
	var out strings.Builder
	for _, e := range p.edits {
		out.WriteString(spell(e))
	}
	reply := out.String()
	file := p.save(filepath.Base(p.dir)+".reply", reply)
	timed := func(do func()) func() time.Duration {
		return func() time.Duration {
			p.restore()
			start := time.Now()
			do()
			took := time.Since(start)
			check(p.after.Expect(p.dir))
			return took
		}
	}
	command := func(args ...string) func() {
		return func() { job{dir: p.dir, args: append([]string{p.inlay}, args...), stdin: file}.run() }
	}
	library := func() { must(apply.Stream(context.Background(), strings.NewReader(reply), apply.Options{Root: p.dir})) }
	server := func() {
		call := &mcp.CallToolParams{Name: "apply", Arguments: map[string]string{"reply": reply}}
		if result := must(session.CallTool(context.Background(), call)); result.IsError {
			log.Panic(result.Content[0])
		}
	}
	return []func() time.Duration{
		timed(command("apply")), timed(command("apply", "--events")), timed(library), timed(server),
	}
}

// restore puts back p's files as they were committed.
func (p *project) restore() {
	check(p.before.Write(p.dir))
	syncDisk()
}

func (b *bench) sessionCommands(small, large *project) {
	header("command", "ms for 10 files, and for 100")
	for _, c := range []struct{ name, args string }{
		{"`undo`, merging a later change to each file", "undo"},
		{"`undo -n`, likewise", "undo -n"},
		{"`show --stat`", "show --stat"},
		{"`log -n 20`", "log -n 20"},
		{"`prompt replit .`", "prompt replit ."},
	} {
		jobOn := func(p *project) job {
			args := append([]string{b.inlay}, strings.Fields(c.args)...)
			return job{dir: p.dir, args: args, before: p.applyAndAppend}
		}
		t := b.medians(jobOn(small).run, jobOn(large).run)
		row(c.name, bothSizes(t[0], t[1]))
	}
}

// applyAndAppend makes a session of p's edits, and then adds a line to each file.
func (p *project) applyAndAppend() {
	p.job("replit", p.inlay, "apply").run()
	for path, f := range p.after {
		check(os.WriteFile(filepath.Join(p.dir, path), []byte(f.Text+p.dirt()+"// later\n"), 0o644))
	}
	syncDisk()
}
