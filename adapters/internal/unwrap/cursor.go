package unwrap

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// cursor reads Cursor's agent transcripts. They record no results, so every call counts as made.
type cursor struct{ *Reader }

func newCursor(r *Reader) decoder { return cursor{r} }

func isCursor(record gjson.Result) bool {
	isMessage := has(record, "role") && has(record, "message.content") && !has(record, "content")
	return isMessage || typeIs(record, "turn_ended")
}

func (d cursor) decode(record gjson.Result) {
	content := record.Get("message.content")
	role := record.Get("role").Str
	if !content.Exists() || role == "" {
		d.refuseForeign(record)
		return
	}
	switch role {
	case "user":
		d.provenance.Time = cmp.Or(cursorTime(content.Get("0.text").Str), d.provenance.Time)
	case "assistant":
		first := len(d.queue)
		d.readContent(content)
		for _, event := range d.queue[first:] {
			if event.Type == Call {
				// No result says so, but a call without arguments cannot have edited anything.
				isEmpty := slices.Contains([]string{"", "null", "{}", `""`}, event.Call.Input)
				d.emitResult(ToolResult{CallID: event.Call.ID, Failed: isEmpty})
			}
		}
		d.endMessage()
	}
}

func (cursor) end() {}

// cursorTimestamp matches "<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC+5:30)</timestamp>".
var cursorTimestamp = lazyRegexp(`<timestamp>\w+, ([^(<]+) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)</timestamp>`)

// cursorTime returns the time that Cursor puts above the user's words, or zero. No other is recorded.
func cursorTime(prompt string) time.Time {
	match := cursorTimestamp().FindStringSubmatch(prompt)
	if match == nil {
		return time.Time{}
	}
	local, err := time.Parse("Jan 2, 2006, 3:04 PM", match[1])
	if err != nil {
		return time.Time{}
	}
	sign := match[2]
	hours, _ := strconv.Atoi(sign + match[3]) // a part that is left out is 0
	minutes, _ := strconv.Atoi(sign + match[4])
	return local.Add(-time.Duration(hours)*time.Hour - time.Duration(minutes)*time.Minute)
}
