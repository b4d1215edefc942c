package corpus

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Provider wraps a model's text as one vendor's API streams it.
type Provider struct {
	Name string

	open  string // the events before the first delta
	delta string // a template, in which %s is the quoted text and %d a number that differs in each delta
	stop  string // the events after the last delta
}

// Providers returns one Provider for each kind of stream.
func Providers() []Provider {
	const chunk = `data: {"id":"chatcmpl-9f3k2","object":"chat.completion.chunk","created":1727346142,"model":"m",` +
		`"choices":[{"index":0,"delta":`
	const candidate = `data: {"candidates":[{"content":{"role":"model","parts":`
	return []Provider{
		{
			Name:  "openai",
			open:  chunk + `{"role":"assistant","content":""},"finish_reason":null}]}` + "\n\n",
			delta: chunk + `{"content":%s},"finish_reason":null}],"obfuscation":"x%d"}` + "\n\n",
			stop:  chunk + `{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n",
		},
		{
			Name: "responses",
			open: sse("response.created",
				`"response":{"id":"resp_1","object":"response","status":"in_progress","output":[]}`),
			delta: sse("response.output_text.delta",
				`"sequence_number":%d,"item_id":"msg_1","output_index":0,"content_index":0,"delta":%s`),
			stop: sse("response.completed", `"response":{"id":"resp_1","object":"response","status":"completed"}`),
		},
		{
			Name: "anthropic",
			open: sse("message_start", `"message":{"id":"msg_1","type":"message","role":"assistant","content":[]}`) +
				sse("content_block_start", `"index":0,"content_block":{"type":"text","text":""}`),
			delta: sse("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":%s}`),
			stop: sse("content_block_stop", `"index":0`) +
				sse("message_delta", `"delta":{"stop_reason":"end_turn"}`) +
				"event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n",
		},
		{
			Name:  "gemini",
			delta: candidate + `[{"text":%s}]}}],"usageMetadata":{"totalTokenCount":%d},"modelVersion":"m"}` + "\r\n\r\n",
			stop:  candidate + `[{"text":""}]},"finishReason":"STOP"}]}` + "\r\n\r\n",
		},
		{
			Name: "ollama",
			delta: `{"model":"m","created_at":"2025-01-01T00:00:00.%dZ",` +
				`"message":{"role":"assistant","content":%s},"done":false}` + "\n",
			stop: `{"model":"m","created_at":"2025-01-01T00:00:00Z",` +
				`"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop"}` + "\n",
		},
	}
}

// sse returns a server-sent event whose data is an object of the event's type and members.
func sse(event, members string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q,%s}\n\n", event, members)
}

// Frame returns the stream of text in deltas of about size bytes, and apart from
// it the events that end the stream.
func (p Provider) Frame(text string, size int) (stream, end string) {
	var out strings.Builder
	out.WriteString(p.open)
	for text != "" {
		n := min(size, len(text))
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n++
		}
		numbered := strings.Replace(p.delta, "%d", strconv.Itoa(len(text)), 1)
		out.WriteString(strings.Replace(numbered, "%s", Quote(text[:n]), 1))
		text = text[n:]
	}
	return out.String(), p.stop
}
