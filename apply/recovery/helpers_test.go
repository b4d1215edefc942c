package recovery_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/apply/recovery"
)

type object = map[string]any

func at(second int) time.Time { return time.Date(2026, 3, 1, 0, 0, second, 0, time.UTC) }

func line(record object) string {
	text, _ := json.Marshal(record)
	return string(text) + "\n"
}

func callID(second int) string { return fmt.Sprintf("toolu_%016d", second) }

func claudeLine(second int, role string, block, outcome object) string {
	return line(object{
		"type": role, "sessionId": "s", "cwd": "/app", "timestamp": at(second),
		"message": object{"content": []object{block}}, "toolUseResult": outcome,
	})
}

func request(second int, tool string, input object) string {
	use := object{"type": "tool_use", "id": callID(second), "name": tool, "input": input}
	return claudeLine(second, "assistant", use, nil)
}

// call returns the two lines of a Claude Code call that succeeded at some second.
func call(second int, tool string, input, outcome object) string {
	result := object{"type": "tool_result", "tool_use_id": callID(second), "content": "ok"}
	return request(second, tool, input) + claudeLine(second, "user", result, outcome)
}

func failed(second int, tool string, input object) string {
	result := object{"type": "tool_result", "tool_use_id": callID(second), "is_error": true}
	return request(second, tool, input) + claudeLine(second, "user", result, nil)
}

func write(second int, name, text string) string {
	return call(second, "Write", object{"file_path": name, "content": text},
		object{"type": "create", "filePath": name, "content": text})
}

func replacing(name, old, text string) object {
	return object{"file_path": name, "old_string": old, "new_string": text}
}

// edit is a call whose result records no text, as in a subagent's transcript.
func edit(second int, old, text string) string {
	return call(second, "Edit", replacing(a, old, text), nil)
}

func editOf(second int, original, old, text string) string {
	return call(second, "Edit", replacing(a, old, text), object{"filePath": a, "originalFile": original})
}

func readLines(second int, text string, first, total int) string {
	file := object{
		"filePath": a, "content": text,
		"startLine": first, "numLines": strings.Count(text, "\n") + 1, "totalLines": total,
	}
	return call(second, "Read", object{"file_path": a}, object{"type": "text", "file": file})
}

func read(second int, text string) string {
	return readLines(second, text, 1, strings.Count(text, "\n")+1)
}

// shown is a Read of which only what the model saw is recorded.
func shown(second int, input object, numbered string) string {
	result := object{"type": "tool_result", "tool_use_id": callID(second), "content": numbered}
	return request(second, "Read", input) + claudeLine(second, "user", result, nil)
}

func attach(second int, attachment object) string {
	return line(object{"type": "attachment", "sessionId": "s", "timestamp": at(second), "attachment": attachment})
}

func bash(second int, script string) string {
	return call(second, "Bash", object{"command": script}, nil)
}

func patch(second int, body string) string {
	return call(second, "apply_patch", object{"input": "*** Begin Patch\n" + body + "*** End Patch\n"}, nil)
}

// cut takes the end off the line of a log that has some index.
func cut(log string, index int) string {
	lines := strings.SplitAfter(log, "\n")
	lines[index] = lines[index][:len(lines[index])-4] + "\n"
	return strings.Join(lines, "")
}

func rebuild(t *testing.T, opts recovery.Options, logs ...string) *recovery.Result {
	t.Helper()
	folder := t.TempDir()
	for i, log := range logs {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := recovery.Rebuild(t.Context(), apply.Find(folder), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// outcomes has, by path, a complete file's text or another's status.
type outcomes map[string]string

const (
	incomplete = string(recovery.Incomplete)
	deleted    = string(recovery.Deleted)
)

func outcomesOf(result *recovery.Result) outcomes {
	got := outcomes{}
	for _, f := range result.Files {
		got[f.Path] = string(f.Status)
		if f.Status == recovery.Complete {
			got[f.Path] = f.Text
		}
	}
	return got
}
