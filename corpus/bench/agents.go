package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// agentBytes is about how much of each kind is read.
const agentBytes = 40e6

// An agentKind is a kind of transcript, and the jq filter that pulls out its calls.
type agentKind struct {
	name, filter string
	// written stands in for samples, for what a command prints.
	written func() string
}

var agentKinds = []agentKind{
	{name: "gemini-cli", filter: `.messages[].toolCalls[]? | select(.name | IN("write_file", "replace")) | .args`},
	{name: "opencode", filter: `.messages[].parts[] | select(.tool | IN("edit", "write", "apply_patch")) | .state.input`},
	{name: "pi", filter: `.message.content[]? | select(.name | IN("edit", "write")) | .arguments`},
	{name: "copilot-cli", filter: `select(.type == "tool.execution_start") | .data | ` +
		`select(.toolName | IN("create", "edit", "apply_patch")) | .arguments`},
	{name: "cursor", filter: `.message.content[]? | select(.name | IN("Write", "StrReplace")) | .input`},
	{name: "openhands", filter: `.[] | select(.action == "edit") | .args`},
	{name: "gemini-stream", filter: `select(.type == "tool_use") | .parameters`, written: geminiStreamSample},
	{name: "gemini-json", filter: `.response`, written: geminiJSONSample},
	{name: "codex-exec", filter: `.item | select(.type == "agent_message") | .text`, written: codexExecSample},
}

// agents times each agent's transcripts beside jq, both on one core.
func (b *bench) agents() {
	if _, err := exec.LookPath("jq"); err != nil {
		log.Print("jq is not installed, so the agents' rows are left out")
		return
	}
	header("`inlay parse`, one core", "files", "MB", "CPU time", "`jq`", "times as fast")
	for _, kind := range agentKinds {
		texts := b.agentSamples(kind)
		if texts == nil {
			log.Printf("no samples of %s, so its row is left out", kind.name)
			continue
		}
		const maxFiles = 2000
		var names []string
		size := 0
		for n := 0; size < agentBytes && n < maxFiles; n++ {
			text := texts[n%len(texts)]
			names = append(names, b.save(fmt.Sprintf("%s/%d.json", kind.name, n), text))
			size += len(text)
		}
		folder := filepath.Dir(names[0])
		ours := job{args: []string{b.inlay, "parse", folder}, env: []string{"GOMAXPROCS=1"}}
		jq := job{args: append([]string{"jq", "-c", kind.filter}, names...)}
		if strings.Count(ours.output(), `{"type":"change"`) < len(names) || jq.output() == "" {
			log.Panicf("inlay or jq misses the edits of %s", kind.name)
		}
		t := b.medians(ours.cpuTime, jq.cpuTime)
		row(kind.name, fmt.Sprint(len(names)), fmt.Sprint(size/1e6), ms(t[0]), ms(t[1]),
			ratio(t[1].Seconds(), t[0].Seconds()))
		check(os.RemoveAll(folder))
	}
}

// agentSamples reads the folder of a kind, which lies in "agents" beside the Claude Code transcripts.
func (b *bench) agentSamples(kind agentKind) (texts []string) {
	if kind.written != nil {
		return []string{kind.written()}
	}
	for _, name := range must(filepath.Glob(filepath.Join(b.transcripts, "..", "agents", kind.name, "*"))) {
		texts = append(texts, string(must(os.ReadFile(name))))
	}
	return texts
}

// These are JSON strings: an answer with one edit, and what a command printed.
var (
	printedAnswer = fmt.Sprintf("%q", strings.Repeat("This sentence explains the change below.\n", 40)+
		"\nf.go\n<<<<<<< SEARCH\nreturn nil\n=======\nreturn err\n>>>>>>> REPLACE\n")
	printedOutput = fmt.Sprintf("%q", strings.Repeat("\tif err := step(\"name\"); err != nil {\n", 100))
)

const printedCalls = 20

func geminiJSONSample() string {
	return `{"session_id":"s","response":` + printedAnswer + `,"stats":{"models":{"m":{}}}}` + "\n"
}

func geminiStreamSample() string {
	lines := []string{`{"type":"init","session_id":"s","model":"m"}`}
	for n := range printedCalls {
		lines = append(lines,
			fmt.Sprintf(`{"type":"tool_use","tool_name":"run_shell_command","tool_id":"%d","parameters":{"command":"ls"}}`, n),
			fmt.Sprintf(`{"type":"tool_result","tool_id":"%d","status":"success","output":%s}`, n, printedOutput))
	}
	lines = append(lines, `{"type":"message","role":"assistant","delta":true,"content":`+printedAnswer+`}`,
		`{"type":"result","status":"success"}`)
	return strings.Join(lines, "\n") + "\n"
}

func codexExecSample() string {
	lines := []string{`{"type":"thread.started","thread_id":"s"}`, `{"type":"turn.started"}`}
	for n := range printedCalls {
		lines = append(lines, fmt.Sprintf(`{"type":"item.completed","item":{"id":"%d","type":"command_execution",`+
			`"command":"ls","aggregated_output":%s,"exit_code":0,"status":"completed"}}`, n, printedOutput))
	}
	lines = append(lines, `{"type":"item.completed","item":{"id":"a","type":"agent_message","text":`+printedAnswer+`}}`,
		`{"type":"turn.completed"}`)
	return strings.Join(lines, "\n") + "\n"
}
