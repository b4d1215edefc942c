package adapters_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse/change"
)

// summary lists the changes, recorded texts and problems of an input.
func summary(input string, opts adapters.Options) string {
	var lines []string
	for _, e := range eventsOf(input, opts) {
		switch text := e.FileText; {
		case e.Change != nil:
			lines = append(lines, describeChange(e.Change))
		case e.Problem != nil:
			lines = append(lines, string(e.Problem.Code))
		case text != nil && text.Missing:
			lines = append(lines, fmt.Sprintf("%s %s missing", text.Moment, text.Path))
		case text != nil:
			lines = append(lines, fmt.Sprintf("%s %s %q", text.Moment, text.Path, text.Text))
		}
	}
	return strings.Join(lines, "; ")
}

// resaved returns the records of an input with sorted keys, indented, with CRLF and a byte-order mark.
func resaved(t *testing.T, input string) string {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	for decoder := json.NewDecoder(strings.NewReader(input)); decoder.More(); {
		var record any
		if err := decoder.Decode(&record); err != nil {
			t.Fatalf("%v in %s", err, input)
		}
		if err := encoder.Encode(record); err != nil {
			t.Fatal(err)
		}
	}
	return "\ufeff" + strings.ReplaceAll(out.String(), "\n", "\r\n")
}

type agentCase struct{ name, input, want string }

// checkAgent holds each input to its summary, however it is saved, and to a refusal if it is cut short.
func checkAgent(t *testing.T, opts adapters.Options, cases []agentCase) {
	t.Helper()
	for _, c := range cases {
		for _, input := range []string{c.input, resaved(t, c.input)} {
			if got := summary(input, opts); got != c.want {
				t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
			}
		}
		whole := strings.TrimSpace(c.input)
		if got := summary(whole[:len(whole)-1], opts); !strings.Contains(got, string(change.Truncated)) {
			t.Errorf("%s, cut short: got %s", c.name, got)
		}
	}
}

func jsonLines(records ...string) string { return strings.Join(records, "\n") + "\n" }

func jsonList(members ...string) string { return "[" + strings.Join(members, ",") + "]" }

const (
	agentTime   = `"2026-01-02T03:04:05Z"`
	replaceArgs = `{"file_path":"f","old_string":"b","new_string":"B"}`
	replaced    = `replace f "b" "B"`
)

var gitApply = fmt.Sprintf(`{"command":%q}`, "git apply <<'E'\n"+smallDiff+"E\n")

var geminiHeader = fmt.Sprintf(`"sessionId":"s","projectHash":"%x"`, sha256.Sum256([]byte("/w")))

func geminiCall(id, name, args, status, more string) string {
	return fmt.Sprintf(`{"id":%q,"name":%q,"args":%s,"status":%q%s}`, id, name, args, status, more)
}

func geminiOutput(key, text string) string {
	return fmt.Sprintf(`,"result":[{"functionResponse":{"response":{%q:%q}}}]`, key, text)
}

func geminiTexts(before, after string) string {
	return fmt.Sprintf(`,"resultDisplay":{"filePath":"/w/f","originalContent":%q,"newContent":%q}`, before, after)
}

func geminiMessage(calls ...string) string {
	return `{"id":"m","type":"gemini","model":"m","timestamp":` + agentTime + `,"content":"","toolCalls":` +
		jsonList(calls...) + `}`
}

func geminiSession(calls ...string) string {
	user := fmt.Sprintf(`{"type":"user","content":%q}`, editBlock)
	return `{` + geminiHeader + `,"messages":` + jsonList(user, geminiMessage(calls...)) + `}`
}

func TestGeminiCLISessions(t *testing.T) {
	replace := func(status, more string) string { return geminiCall("c", "replace", replaceArgs, status, more) }
	done := geminiMessage(replace("success", ""))
	checkAgent(t, adapters.Options{}, []agentCase{
		{"made", geminiSession(replace("success", geminiTexts("a\nb\n", "a\nB\n"))), replaced},
		{"failed", geminiSession(replace("error", "")), ""},
		{"cancelled", geminiSession(replace("cancelled", geminiTexts("b", "B"))), ""},
		{"error as a success", geminiSession(replace("success", geminiOutput("error", "no match"))), ""},
		{"not yet run", geminiSession(replace("scheduled", "")), ""},
		{"altered", geminiSession(replace("success", geminiTexts("a\nb\n", "a\nX\n"))), `replace f "a\nb\n" "a\nX\n"`},
		{"failed git apply", geminiSession(geminiCall("c", "run_shell_command", gitApply, "success",
			geminiOutput("output", "Output: no\nExit Code: 1\nProcess Group PGID: 7"))), ""},
		{"lines", jsonLines("{"+geminiHeader+"}", `{"id":"u","type":"user","content":[{"text":"go"}]}`,
			geminiMessage(), geminiMessage(replace("scheduled", "")), `{"$set":{"lastUpdated":"x"}}`, done, done,
			`{"$set":{"messages":[`+done+`]}}`, `{"$rewindTo":"u"}`, `{"$patch":{"id":"m"}}`), replaced},
	})
	read := func(args, text string) string {
		return geminiCall("r", "read_file", args, "success", geminiOutput("output", text))
	}
	created := geminiCall("c", "write_file", `{"file_path":"f","content":"x"}`, "success",
		geminiOutput("output", "Successfully created and wrote to new file: /w/f.")+geminiTexts("", "x"))
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"read and edited", geminiSession(read(`{"file_path":"r"}`, "y"), replace("success", geminiTexts("b", "B"))),
			`read /w/r "y"; before /w/f "b"; ` + replaced + `; after /w/f "B"`},
		{"created", geminiSession(created), `before /w/f missing; write f "x"; after /w/f "x"`},
		{"read in part", geminiSession(read(`{"file_path":"r","start_line":2}`, "y")), ""},
		{"masked", geminiSession(read(`{"file_path":"r"}`, "<tool_output_masked>\ny")), ""},
	})
}

func TestAChangeTakenFromRecordedTextsGivesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range 1 + random.IntN(12) {
			b.WriteString([]string{"a\n", "a\n", "c\n", "\n", "a"}[random.IntN(5)])
		}
		return b.String()
	}
	for range 300 {
		before := text()
		cut := random.IntN(len(before))
		after := before[:cut] + text() + before[cut+random.IntN(len(before)-cut):]
		input := geminiSession(geminiCall("c", "replace", replaceArgs, "success", geminiTexts(before, after)))
		c := eventsOf(input, adapters.Options{})[0].Change
		got := c.Content
		if c.Op == change.Replace {
			got = strings.Replace(before, c.Old, c.New, 1)
		}
		if got != after || c.Old != "" && strings.Index(before, c.Old) != strings.LastIndex(before, c.Old) {
			t.Fatalf("%q to %q gave %s", before, after, describeChange(c))
		}
	}
}

func openCodeTool(id, tool, status, input, metadata string) string {
	return fmt.Sprintf(`{"id":%q,"type":"tool","callID":"c","tool":%q,"state":{"status":%q,"input":%s,"metadata":%s}}`,
		id, tool, status, input, metadata)
}

func openCodeSession(info string, parts ...string) string {
	return `{"info":{"id":"s","directory":"/w"` + info + `},"messages":[{"info":{"id":"a","role":"assistant",` +
		`"modelID":"m","time":{"created":1767323045000}},"parts":` + jsonList(parts...) + `}]}`
}

const openCodeArgs = `{"filePath":"/w/f","oldString":"b","newString":"B"}`

func TestOpenCodeSessions(t *testing.T) {
	edit := func(id, status string) string { return openCodeTool(id, "edit", status, openCodeArgs, "{}") }
	patch := fmt.Sprintf(`{"patchText":%q}`, addPatch)
	summaryInfo := fmt.Sprintf(`,"summary":{"diffs":[{"file":"f","patch":%q}]}`, smallDiff)
	checkAgent(t, adapters.Options{}, []agentCase{
		{"repeated", openCodeSession(summaryInfo, edit("1", "completed"), edit("1", "completed"),
			`{"type":"patch","files":["/w/f"]}`), replaced},
		{"one call id", openCodeSession("", edit("1", "error"), edit("2", "running"), edit("3", "completed")), replaced},
		{"reverted", openCodeSession(`,"revert":{"messageID":"a"}`, edit("1", "completed")), ""},
		{"reverted in part", openCodeSession(`,"revert":{"messageID":"a","partID":"2"}`,
			edit("1", "completed"), edit("2", "completed")), replaced},
		{"early patch", openCodeSession("", openCodeTool("1", "patch", "completed", patch, "{}")), `write f "x\n"`},
		{"failed git apply", openCodeSession("", openCodeTool("1", "bash", "completed", gitApply, `{"exit":1}`)), ""},
		{"git apply", openCodeSession("", openCodeTool("1", "bash", "completed", gitApply, `{"exit":0}`)),
			`patch f "b\n" "B\n"`},
		{"formatted", openCodeSession("", openCodeTool("1", "edit", "completed", openCodeArgs,
			`{"filediff":{"before":"b\n","after":"B;\n"}}`)), `replace f "b\n" "B;\n"`},
	})
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"patch", openCodeSession("", openCodeTool("1", "apply_patch", "completed", patch,
			`{"files":[{"filePath":"/w/f","type":"add","before":"","after":"x\n"}]}`)),
			`before /w/f missing; write f "x\n"; after /w/f "x\n"`},
	})
}

const (
	piHeader = `{"type":"session","id":"s","cwd":"/w"}`
	piArgs   = `{"path":"f","oldText":"b","newText":"B"}`
)

func piCall(sent int, reason, name, args string) string {
	return fmt.Sprintf(`{"type":"message","timestamp":%s,"message":{"role":"assistant","model":"m","timestamp":%d,`+
		`"stopReason":%q,"content":[{"type":"toolCall","id":"c","name":%q,"arguments":%s}]}}`,
		agentTime, sent, reason, name, args)
}

func piResult(failed bool, text string) string {
	return fmt.Sprintf(`{"type":"message","message":{"role":"toolResult","toolCallId":"c","toolName":"edit",`+
		`"isError":%t,"content":[{"type":"text","text":%q}]}}`, failed, text)
}

func piSession(name, args, output string) string {
	return jsonLines(piHeader, piCall(1, "toolUse", name, args), piResult(false, output))
}

func TestPiSessions(t *testing.T) {
	edit, done := piCall(2, "toolUse", "edit", piArgs), piResult(false, "")
	checkAgent(t, adapters.Options{}, []agentCase{
		{"repeated", jsonLines(piHeader, edit, done, edit, done), replaced},
		{"failed", jsonLines(piHeader, edit, piResult(true, "")), ""},
		{"early failure", piSession("edit", piArgs, "Error: Could not find the exact text"), ""},
		{"aborted", jsonLines(piHeader, piCall(1, "aborted", "write", `{"path":"g","content":"x"}`), edit, done), replaced},
		{"mention", piSession("write", `{"path":"@g","content":"x"}`, ""), `write g "x"`},
		{"list as a string, and a pair", piSession("edit",
			`{"path":"f","edits":"[{\"oldText\":\"a\",\"newText\":\"A\"}]","oldText":"b","newText":"B"}`, ""),
			`replace f "a" "A"; ` + replaced},
		{"printed", jsonLines(piHeader, `{"type":"message_start","message":{"role":"assistant","content":[]}}`,
			strings.Replace(edit, `"message"`, `"message_end"`, 1), done), replaced},
	})
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"read", piSession("read", `{"path":"r","limit":9}`, "y\n"), `read /w/r "y\n"`},
		{"offset", piSession("read", `{"path":"r","offset":2}`, "y\n"), ""},
		{"cut", piSession("read", `{"path":"r"}`, "y\n\n[3 more lines in file. Use offset=2 to continue.]"), ""},
	})
}

func TestPiEditsReferToTheFileAsItWas(t *testing.T) {
	input := piSession("edit", `{"path":"f","edits":[{"oldText":"a","newText":"1"},{"oldText":"1","newText":"c a"},`+
		`{"oldText":"c","newText":"a"}]}`, "")
	text := "a 1 c\n"
	for _, e := range eventsOf(input, adapters.Options{}) {
		if e.Change == nil {
			continue
		}
		if strings.Count(text, e.Change.Old) != 1 {
			t.Fatalf("%q does not occur once in %q", e.Change.Old, text)
		}
		text = strings.Replace(text, e.Change.Old, e.Change.New, 1)
	}
	if text != "1 c a a\n" {
		t.Errorf("got %q", text)
	}
}

func copilotSession(name, args, result string) string {
	start := fmt.Sprintf(`{"type":"tool.execution_start","id":"e","timestamp":%s,`+
		`"data":{"toolCallId":"c","toolName":%q,"arguments":%s}}`, agentTime, name, args)
	return jsonLines(`{"type":"session.start","data":{"sessionId":"s","context":{"cwd":"/w"}}}`,
		fmt.Sprintf(`{"type":"assistant.message","data":{"toolRequests":[{"name":%q,"arguments":%s}]}}`, name, args),
		start, start, `{"type":"tool.execution_complete","data":{"toolCallId":"c","model":"m",`+result+`}}`)
}

const copilotArgs = `{"path":"/w/f","old_str":"b","new_str":"B"}`

func TestCopilotSessions(t *testing.T) {
	done := fmt.Sprintf(`"success":true,"result":{"detailedContent":%q}`, smallDiff)
	checkAgent(t, adapters.Options{}, []agentCase{
		{"edit", copilotSession("edit", copilotArgs, done), replaced},
		{"denied", copilotSession("edit", copilotArgs, `"success":false`), ""},
		{"deletion", copilotSession("edit", `{"path":"/w/f","old_str":"b"}`, done), `replace f "b"`},
		{"patch", copilotSession("apply_patch", fmt.Sprintf("%q", addPatch), done), `write f "x\n"`},
		{"failed git apply", copilotSession("bash", gitApply,
			`"success":true,"result":{"content":"no\n<exited with exit code 1>"}`), ""},
	})
}

func TestCursorTranscripts(t *testing.T) {
	user := `{"role":"user","message":{"content":[{"type":"text",` +
		`"text":"<timestamp>Friday, Jan 2, 2026, 8:34 AM (UTC+5:30)</timestamp>"}]}}`
	calls := fmt.Sprintf(`{"role":"assistant","message":{"content":[{"type":"text","text":%q},`+
		`{"type":"tool_use","name":"ApplyPatch","input":%q},{"type":"tool_use","name":"Delete","input":{"path":"g"}}]}}`,
		smallDiff, addPatch)
	input := jsonLines(user, calls, `{"type":"turn_ended","status":"success"}`)
	checkAgent(t, adapters.Options{}, []agentCase{{"calls", input, `write f "x\n"; delete g`}})
	for _, e := range eventsOf(input, adapters.Options{}) {
		if e.Change != nil && (!e.Change.Recorded || !e.Time.Equal(time.Date(2026, 1, 2, 3, 4, 0, 0, time.UTC))) {
			t.Errorf("got %+v at %v", e.Change, e.Time)
		}
	}
}

// openHands0 returns an action and its observation.
func openHands0(id int, name, args, content, extras string) string {
	return fmt.Sprintf(`{"id":%d,"source":"agent","action":%q,"args":%s},`+
		`{"id":%d,"source":"agent","cause":%[1]d,"observation":%[2]q,"content":%[5]q,"extras":%s}`,
		id, name, args, id+1, content, extras)
}

func TestOpenHands0Events(t *testing.T) {
	const args = `{"path":"f","command":"str_replace","old_str":"b","new_str":"B","file_text":null,"start":1,"end":-1}`
	const echo = `{"prev_exist":false,"old_content":"b","new_content":"B"}`
	edit := openHands0(1, "edit", args, "The file f has been edited.", echo)
	metadata := fmt.Sprintf(`"tool_call_metadata":{"function_name":"str_replace_editor","tool_call_id":"t",`+
		`"model_response":{"choices":[{"message":{"tool_calls":[{"id":"t","function":{"arguments":%q}}]}}]}}`, args)
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"arguments as texts", jsonList(edit, edit), replaced},
		{"failed", jsonList(openHands0(1, "edit", args, "ERROR:\nNo replacement", echo)), ""},
		{"early", jsonList(openHands0(1, "edit", `{"path":"f","content":""}`, "",
			`{"prev_exist":true,"old_content":"b\n","new_content":"B\n"}`)),
			`before f "b\n"; replace f "b\n" "B\n"; after f "B\n"`},
		{"as Python", jsonList(openHands0(1, "run_ipython", `{"code":"x"},`+metadata, "edited", "{}")), replaced},
		{"observation alone", `{"id":2,"source":"agent","cause":1,"observation":"edit","extras":` + echo + `,` +
			metadata + `}`, replaced},
		{"undone", jsonList(edit, openHands0(3, "edit", `{"path":"f","command":"undo_edit"}`, "", "{}")),
			replaced + `; replace f "B" "b"`},
		{"insert", jsonList(openHands0(1, "edit", `{"path":"f","command":"insert","insert_line":1,"new_str":"x\n"}`, "",
			`{"new_content":"x\n"}`)), `insert f "x\n\n" at 2`},
		{"write", jsonList(openHands0(1, "write", `{"path":"f","content":"x","start":0,"end":-1}`, "", "{}")),
			`write f "x\n"; after f "x\n"`},
		{"failed git apply", jsonList(openHands0(1, "run", gitApply, "", `{"metadata":{"exit_code":1}}`)), ""},
		{"evaluation", jsonLines(`{"instance_id":"0","history":null,"test_result":{}}`,
			`{"instance_id":"1","history":[`+edit+`]}`, `{"instance_id":"2","history":[[`+edit+`]]}`),
			replaced + "; " + replaced},
		{"download", `{"trajectory":[` + edit + `]}`, replaced},
	})
}

func TestOpenHands1Events(t *testing.T) {
	action := func(id string) string {
		return `{"kind":"ActionEvent","id":"` + id + `","source":"agent","tool_call_id":"0","tool_name":"file_editor",` +
			`"action":{"kind":"FileEditorAction","command":"str_replace","path":"f","old_str":"b","new_str":"B"}}`
	}
	observation := func(id string, failed bool) string {
		return fmt.Sprintf(`{"kind":"ObservationEvent","id":"o%s","source":"environment","action_id":%[1]q,`+
			`"tool_call_id":"0","observation":{"kind":"FileEditorObservation","command":"str_replace","path":"f",`+
			`"is_error":%t,"prev_exist":true,"old_content":"b\n","new_content":"B\n"}}`, id, failed)
	}
	const made = `before f "b\n"; ` + replaced + `; after f "B\n"`
	checkAgent(t, adapters.Options{FileTexts: true}, []agentCase{
		{"one counter", jsonLines(action("1"), action("2"), observation("2", false), observation("1", true)), made},
		{"rejected", jsonList(action("1"), `{"kind":"UserRejectObservation","source":"environment","action_id":"1"}`), ""},
		{"evaluation", `{"instance_id":"i","history":` + jsonList(action("1"), observation("1", false)) + `}`, made},
		{"action alone", action("1"), ""},
		{"observation alone", observation("1", false), `before f "b\n"; replace f "b\n" "B\n"; after f "B\n"`},
	})
}

const (
	geminiInit   = `{"type":"init","session_id":"s","model":"m"}`
	geminiResult = `{"type":"result","status":"success"}`
	geminiUse    = `{"type":"tool_use","timestamp":` + agentTime + `,"tool_name":"replace","tool_id":"c","parameters":` +
		replaceArgs + `}`
	geminiUsed = `{"type":"tool_result","tool_id":"c","status":"success"}`
)

func TestWhatCommandsPrint(t *testing.T) {
	const blockRead, diffRead = `replace f "b\n" "B\n"`, `patch f "b\n" "B\n"`
	delta := func(text string) string {
		return fmt.Sprintf(`{"type":"message","role":"assistant","delta":true,"content":%q}`, text)
	}
	diff := jsonLines(delta(smallDiff[:5]), delta(smallDiff[5:]))
	const started, completed = `{"type":"thread.started","thread_id":"s"}`, `{"type":"turn.completed"}`
	item := func(members string) string { return `{"type":"item.completed","item":{"id":"i",` + members + `}}` }
	answer := item(fmt.Sprintf(`"type":"agent_message","text":%q`, smallDiff))
	const fileChange = `"type":"file_change","changes":[{"path":"f"}],"status":`
	response := fmt.Sprintf(`{"session_id":"s","response":%q,"stats":`, editBlock)
	checkAgent(t, adapters.Options{}, []agentCase{
		{"gemini's diff", jsonLines(geminiInit, diff, geminiResult), diffRead},
		{"a diff of its call", jsonLines(geminiInit, diff, geminiUse, geminiUsed, geminiResult), replaced},
		{"a diff after a denial", jsonLines(geminiInit, geminiUse, `{"type":"tool_result","tool_id":"c","status":"error"}`,
			diff, geminiResult), diffRead},
		{"no result", jsonLines(geminiInit, geminiUse, geminiUsed), replaced + "; truncated"},
		{"a second start", jsonLines(geminiInit, geminiInit, geminiResult), "truncated"},
		{"warning", jsonLines(geminiInit, `{"type":"error","severity":"warning","message":"x"}`, geminiResult), ""},
		{"failed", jsonLines(geminiInit, `{"type":"result","status":"error","error":{"message":"x"}}`), "provider_error"},
		{"json", response + `{}}`, blockRead},
		{"json, edited", response + `{"tools":{"byName":{"replace":{"success":1}}}}}`, blockRead + "; malformed"},
		{"json, failed", `{"session_id":"s","error":{"message":"x"}}`, "provider_error"},
		{"reconnected", jsonLines(started, `{"type":"error","message":"Reconnecting"}`, answer, completed), diffRead},
		{"reasoning", jsonLines(started, item(fmt.Sprintf(`"type":"reasoning","text":%q`, editBlock)), completed), ""},
		{"no end of turn", jsonLines(started, answer), diffRead + "; truncated"},
		{"turn failed", jsonLines(started, `{"type":"turn.failed","error":{"message":"x"}}`), "provider_error"},
		{"patched", jsonLines(started, item(fileChange+`"completed"`), completed), "malformed"},
		{"patch failed", jsonLines(started, item(fileChange+`"failed"`), answer, completed), diffRead},
	})
}

func TestEachAgentSaysWhereAChangeCameFrom(t *testing.T) {
	want := change.Provenance{CallID: "c", Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Model: "m", Session: "s"}
	for _, input := range []string{
		geminiSession(geminiCall("c", "replace", replaceArgs, "success", "")),
		jsonLines(geminiInit, geminiUse, geminiUsed, geminiResult),
		openCodeSession("", openCodeTool("1", "edit", "completed", openCodeArgs, "{}")),
		piSession("edit", piArgs, ""),
		copilotSession("edit", copilotArgs, `"success":true`),
	} {
		if got := eventsOf(input, adapters.Options{})[0].Provenance; got != want {
			t.Errorf("got %+v from %s", got, input)
		}
	}
}

func TestKindsThatRecordTooLittleAreRefusedByName(t *testing.T) {
	answer := fmt.Sprintf(`{"role":"assistant","content":%q}`, smallDiff)
	messages := jsonList(`{"role":"system","content":"x"}`, answer, `{"role":"user","content":"<returncode>0"}`)
	for input, name := range map[string]string{
		"<!-- Generated by SpecStory -->\n\n```diff\n" + smallDiff + "```\n":   "a SpecStory",
		`{"trajectory":[{"action":"edit 1:1","observation":""}],"history":[]}`: "a SWE-agent",
		`{"info":{"mini_version":"1"},"messages":[` + answer + `]}`:            "a mini-swe-agent",
		`{"messages":` + messages + `}`:                                        "a mini-swe-agent",
		messages:                                                               "a mini-swe-agent",
	} {
		if got := describe(input, adapters.Options{}); len(got) != 2 || !strings.Contains(got[0], name) {
			t.Errorf("got %q from %s", got, input)
		}
	}
}
