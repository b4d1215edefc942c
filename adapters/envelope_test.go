package adapters_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/inlay/inlay/adapters"
)

// In the inputs below, EDIT stands for a JSON string that holds editBlock, and ARGS for the arguments of a write.
const (
	editBlock = "f\n<<<<<<< SEARCH\nb\n=======\nB\n>>>>>>> REPLACE\n"

	textChunk  = `data: {"choices":[{"delta":{"content":EDIT}}]}` + "\n\n"
	stopChunk  = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	chatStream = textChunk + stopChunk
	dialogue   = "User: not this\ng\n<<<<<<< SEARCH\na\n=======\nX\n>>>>>>> REPLACE\nAssistant: This.\n" + editBlock

	startEvent     = `{"type":"message_start","message":{"content":[]}}`
	stopEvent      = `{"type":"message_stop"}`
	completedEvent = `{"type":"response.completed","response":{"output":[]}}`
	writeBlock     = `{"type":"tool_use","name":"Write","input":ARGS}`
	textBlock      = `{"type":"text","text":EDIT}`
)

func anthropicBody(blocks string) string {
	return `{"type":"message","content":[` + blocks + `],"stop_reason":"end_turn"}` + "\n"
}

func blockStart(block string) string {
	return `{"type":"content_block_start","content_block":` + block + `}`
}

func responseBody(items string) string {
	return `{"object":"response","status":"completed","output":[` + items + `]}`
}

func geminiBody(parts string) string {
	return `{"candidates":[{"content":{"parts":[` + parts + `]},"finishReason":"STOP"}]}`
}

// expect checks that each input gives the changes (by path) and problems (by code) in want, also byte by byte.
func expect(t *testing.T, want string, inputs map[string]string) {
	t.Helper()
	fill := strings.NewReplacer("EDIT", fmt.Sprintf("%q", editBlock), "ARGS", `{"file_path":"n","content":"x"}`)
	for name, input := range inputs {
		input = fill.Replace(input)
		var got []string
		for e := range adapters.Read("in", iotest.OneByteReader(strings.NewReader(input)), adapters.Options{}) {
			if e.Change != nil {
				got = append(got, e.Change.Path)
			} else if e.Problem != nil {
				got = append(got, string(e.Problem.Code))
			}
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q; read whole: %q", name, got, want, describe(input, adapters.Options{}))
		}
	}
}

func TestAPreambleIsPassed(t *testing.T) {
	expect(t, "f", map[string]string{
		"body":    "Warning: slow.\n" + anthropicBody(textBlock),
		"stream":  "  % Total    % Received\n\r  0     0\r100   512\n" + chatStream,
		"array":   "$ ./ask\n[" + geminiBody(`{"text":EDIT}`) + "]",
		"headers": "warn: retrying\nHTTP/2 200\r\nserver: x\r\n\r\n" + chatStream,
		"title":   "# Chat\n\nExported on 5 May.\n\n" + dialogue,
		"aider":   "My history\n# aider chat started at 2025\n\n#### go\n\n" + editBlock,
	})
}

func TestAnEnvelopeAmidProseIsRefused(t *testing.T) {
	expect(t, "malformed", map[string]string{
		"body":      "This is what I got:\n" + anthropicBody(textBlock),
		"stream":    "This is what I got:\n" + chatStream,
		"same line": "got " + anthropicBody(writeBlock),
		"fenced":    "See:\n```json\n" + anthropicBody(textBlock) + "```\n",
		"log":       "12:00 " + textChunk + "12:01 " + stopChunk,
		"unknown":   "Warning: slow\n" + `{"id":1,"answer":EDIT}`,
		"cut off":   "Warning: slow\n" + `{"type":"message","text":"<write_to_file><path>f</path><content>x`,
	})
	expect(t, "g malformed f", map[string]string{"roles": "Here is our chat:\n" + dialogue})
}

func TestAnExampleOfAnEnvelopeIsProse(t *testing.T) {
	expect(t, "f", map[string]string{
		"fenced":   "It sends:\n```\n" + stopChunk + "```\n" + editBlock,
		"span":     "It sends `{\"choices\":[]}` last.\n" + editBlock,
		"message":  "## Request\n" + `{"role":"user","content":"hi"}` + "\n\n" + editBlock,
		"dialogue": "It prints:\nUser: hi\nAssistant: hello\n\n" + editBlock,
		"written":  "<write_to_file><path>f</path><content>\n" + chatStream + "</content></write_to_file>",
	})
}

func TestEventFraming(t *testing.T) {
	expect(t, "f", map[string]string{
		"CR":            strings.ReplaceAll(chatStream, "\n", "\r"),
		"BOM":           "\uFEFF: hello\r\n\r\n" + chatStream,
		"empty data":    "data:\n\ndata\n\n" + chatStream + "data\n\n",
		"unknown field": "trace: 7\n" + textChunk + "trace: {\"span\":7}\nflag\n\n" + stopChunk,
		"keep-alive":    textChunk + "event: ping\ndata: 12:00\n\n" + stopChunk,
		"several lines": "data: {\"choices\":\n: note\nid: 1\ndata: [{\"delta\":{\"content\":EDIT}}]}\n\n" + stopChunk,
	})
	expect(t, "f malformed", map[string]string{
		"damaged field": chatStream + strings.Replace(textChunk, "data", "dat", 1),
		"no object":     chatStream + "data: EDIT\n\n",
	})
}

func TestErrorsOfEveryShape(t *testing.T) {
	expect(t, "f provider_error", map[string]string{
		"in a choice": textChunk + `data: {"choices":[{"error":{"message":"no"},"finish_reason":"stop"}]}`,
		"Groq":        textChunk + `data: {"choices":[{"finish_reason":"stop"}],"x_groq":{"error":"full"}}`,
		"MiniMax":     chatStream + `data: {"choices":[],"base_resp":{"status_code":1002,"status_msg":"no"}}`,
		"vLLM":        chatStream + `data: {"object":"error","message":"no"}`,
		"llama.cpp":   chatStream + `error: {"code":500,"message":"no"}`,
		"words":       chatStream + "event: error\ndata: upstream went away\n\n",
		"no data":     chatStream + "event: error\n\n",
		"Bedrock":     `{"contentBlockDelta":{"delta":{"text":EDIT}}}{"throttlingException":{"message":"no"}}`,
	})
}

func TestUnknownTypesThatMayHoldAnEditAreRefused(t *testing.T) {
	expect(t, "malformed", map[string]string{
		"block":       anthropicBody(`{"type":"novel","body":EDIT}`),
		"delta":       startEvent + `{"type":"content_block_delta","delta":{"type":"novel","x":"<<"}}` + stopEvent,
		"item":        responseBody(`{"type":"novel_call","operation":{"path":"f"}}`),
		"part":        geminiBody(`{"novel":{"name":"Write","args":ARGS}}`),
		"pieces":      geminiBody(`{"functionCall":{"name":"Write","partialArgs":[{"jsonPath":"$.path"}]}}`),
		"member":      `{"choices":[{"message":{"novel":EDIT}}]}`,
		"role":        `[{"role":"bot","content":EDIT}]`,
		"Claude Code": `{"type":"assistant","message":{"content":[{"type":"novel","body":EDIT}]}}`,
	})
}

func TestReasoningAndCallsRunElsewhereAreNoEdits(t *testing.T) {
	expect(t, "", map[string]string{
		"thinking":     anthropicBody(`{"type":"thinking","thinking":EDIT},{"type":"novel","note":"hi"}`),
		"server tool":  anthropicBody(`{"type":"server_tool_use","name":"Write","input":ARGS}`),
		"MCP":          responseBody(`{"type":"mcp_call","name":"Write","arguments":ARGS}`),
		"Gemini":       geminiBody(`{"text":EDIT,"thought":true},{"executableCode":{"code":EDIT}}`),
		"OpenAI":       `{"choices":[{"message":{"reasoning_content":EDIT,"reasoning_details":[{"text":EDIT}]}}]}`,
		"channel":      `{"choices":[{"message":{"channel":"analysis","content":EDIT}}]}`,
		"chat channel": `[{"role":"assistant","channel":"analysis","content":EDIT}]`,
		"Bedrock":      `[{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":EDIT}}}]}]`,
		"failed": `[{"role":"assistant","content":[{"toolUse":{"toolUseId":"1","name":"Write","input":ARGS}}]},` +
			`{"role":"user","content":[{"toolResult":{"toolUseId":"1","status":"error"}}]}]`,
	})
}

func TestTextIsReadOnceWhereverItStands(t *testing.T) {
	const item = `{"type":"message","content":[{"type":"output_text","text":EDIT}]}`
	const talk = `{"type":"response.output_text.delta","output_index":0,"delta":"Now."}`
	expect(t, "f", map[string]string{
		"start event": `{"type":"message_start","message":{"content":[` + textBlock + `]}}` + stopEvent,
		"added part": `{"type":"response.content_part.added","part":{"type":"output_text","text":EDIT}}` +
			`{"type":"response.output_text.delta","delta":"Done."}` + completedEvent,
		"added and done": `{"type":"response.output_item.added","item":` + item + `}` +
			`{"type":"response.output_item.done","item":` + item + `}` + completedEvent,
		"two items":     talk + `{"type":"response.output_text.delta","output_index":1,"delta":EDIT}` + completedEvent,
		"two messages":  responseBody(`{"type":"message","content":"Now."},` + item),
		"around a tool": anthropicBody(`{"type":"text","text":"Now."},{"type":"web_search_tool_result"},` + textBlock),
		"text twice":    `data: {"choices":[{"text":EDIT,"delta":{"content":EDIT}}]}` + "\n\n" + stopChunk,
		"Converse":      `{"output":{"message":{"content":[{"text":EDIT}]}},"stopReason":"end_turn"}`,
		"fallback":      anthropicBody(writeBlock + `,{"type":"fallback"},` + textBlock),
	})
	expect(t, "n", map[string]string{
		"only at the end": talk + `{"type":"response.completed","response":{"output":` +
			`[{"type":"function_call","call_id":"1","name":"Write","arguments":ARGS}]}}`,
		"ConverseStream": `{"contentBlockStart":{"start":{"toolUse":{"name":"Write"}}}}` +
			`{"contentBlockDelta":{"delta":{"toolUse":{"input":ARGS}}}}{"messageStop":{"stopReason":"tool_use"}}`,
	})
	expect(t, "n provider_error", map[string]string{
		"streamed fallback": startEvent + blockStart(writeBlock) + blockStart(`{"type":"fallback"}`) + stopEvent,
	})
}

func TestADamagedDocumentIsRefusedAndNotReadAsProse(t *testing.T) {
	expect(t, "malformed", map[string]string{
		"a number that JSON lacks": "{\n \"sessionId\": \"s\",\n \"messages\": [{\"tokens\": NaN}]\n}\n",
		"a line break in a string": "{\"choices\": [{\"message\": {\"content\": \"one\ntwo\"}}]}\n",
	})
}
