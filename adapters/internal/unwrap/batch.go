package unwrap

import (
	"cmp"

	"github.com/inlay/inlay/parse/envelope"

	"github.com/tidwall/gjson"
)

// batch reads the results of OpenAI's and Anthropic's batch jobs: each line is
// an unstreamed reply, and a run of its own.
type batch struct{ *Reader }

func isBatch(r gjson.Result) bool {
	return has(r, "custom_id") && has(r, "response", "result", "error")
}

func (d batch) record(r gjson.Result) {
	d.emit(Event{Type: RunStart, Text: r.Get("custom_id").String()})
	defer d.emit(Event{Type: RunEnd})
	body := r.Get("response.body")
	if !body.Exists() {
		body = r.Get("result.message")
	}
	switch kind := kindOf(body); {
	case kind == envelope.OpenAI || kind == envelope.Responses || kind == envelope.Anthropic || kind == envelope.Chat:
		reply := jsonKindOf(kind).open(d.Reader)
		reply.record(body)
		reply.end()
	case body.Exists():
		d.trouble(unknownKind())
	default:
		d.providerError(cmp.Or(errorText(r.Get("error")), errorText(r.Get("result.error")), r.Get("result.type").Str, "no reply"))
	}
}

func (batch) end() {}
