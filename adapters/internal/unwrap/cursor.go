package unwrap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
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
		for i := range len(d.queue) - first {
			if call := d.queue[first+i].Call; call != nil {
				// No result says so, but a call without arguments cannot have edited anything.
				isEmpty := slices.Contains([]string{"", "null", "{}", `""`}, call.Input)
				d.emitResult(ToolResult{CallID: call.ID, Failed: isEmpty})
			}
		}
		d.endMessage()
	}
}

func (cursor) end() {}

// cursorTime returns the time that Cursor puts above the user's words, or zero. No other is recorded.
// For example: <timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC+5:30)</timestamp>
func cursorTime(prompt string) time.Time {
	_, stamp, _ := strings.Cut(prompt, "<timestamp>")
	stamp, _, isClosed := strings.Cut(stamp, ")</timestamp>")
	clock, zone, hasZone := strings.Cut(stamp, " (UTC")
	if !isClosed || !hasZone {
		return time.Time{}
	}
	local, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", clock)
	if err != nil {
		return time.Time{}
	}
	zoneHours, zoneMinutes, _ := strings.Cut(zone, ":")
	hours, _ := strconv.Atoi(zoneHours) // a part that is left out is 0
	minutes, _ := strconv.Atoi(zoneMinutes)
	if strings.HasPrefix(zone, "-") {
		minutes = -minutes
	}
	return local.Add(-time.Duration(hours)*time.Hour - time.Duration(minutes)*time.Minute)
}
