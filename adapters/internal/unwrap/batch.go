package unwrap

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/envelope"
)

// batch reads the results of OpenAI's and Anthropic's batch jobs: each line is
// an unstreamed reply, and a run of its own.
type batch struct{ *Reader }

func newBatch(r *Reader) decoder { return batch{r} }

func isBatch(record gjson.Result) bool {
	return has(record, "custom_id") && has(record, "response", "result", "error")
}

func (d batch) decode(record gjson.Result) {
	d.emit(Event{Type: RunStart, Text: record.Get("custom_id").String()})
	defer d.emit(Event{Type: RunEnd})
	body := record.Get("response.body")
	if !body.Exists() {
		body = record.Get("result.message")
	}
	if !body.Exists() {
		message := cmp.Or(errorText(record.Get("error")), errorText(record.Get("result.error")))
		d.emitProblem(providerError(cmp.Or(message, record.Get("result.type").Str, "no reply")))
		return
	}
	switch kind := d.kindOf(body); kind {
	case envelope.OpenAI, envelope.Responses, envelope.Anthropic, envelope.Chat:
		reply := rowOf(kind).newDecoder(d.Reader)
		reply.decode(body)
		reply.end()
	default:
		d.emitProblem(unknownKind())
	}
}

func (batch) end() {}
