package unwrap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// cursor reads Cursor's agent transcripts. They record no results, so every call counts as made.
type cursor struct {
	*Reader
	locator jsonscan.Locator

	// These are of the line being read. Its message has the shape of Claude Code's.
	role, text jsonscan.Span
	blocks     []claudeBlock
}

func newCursor(r *Reader) decoder {
	d := &cursor{Reader: r}
	content := jsonscan.Member{Key: "content", Value: &d.text, Items: blockMember(&d.blocks)}
	d.locator = jsonscan.Locator{MaxDepth: r.Limits.Depth, Members: []jsonscan.Member{
		{Key: "role", Value: &d.role},
		{Key: "message", Members: []jsonscan.Member{content}},
	}}
	return d
}

func isCursor(record gjson.Result) bool {
	if recordType := record.Get("type"); recordType.Exists() {
		return recordType.Str == "turn_ended"
	}
	return has(record, "role") && has(record, "message.content") && !has(record, "content")
}

func (d *cursor) decode(record gjson.Result) {
	line := []byte(record.Raw)
	if d.locate(line) != nil {
		d.emitProblem(tooDeepToLocate())
	} else if !d.readLocated(line) {
		d.refuseForeign(record)
	}
}

func (d *cursor) decodeLine(line []byte) bool { return d.locate(line) == nil && d.readLocated(line) }

func (d *cursor) locate(line []byte) error {
	d.role = nil
	d.text = nil
	d.blocks = d.blocks[:0]
	return d.locator.Locate(line)
}

// readLocated reads the line that locate was last given, and reports whether it holds a message.
func (d *cursor) readLocated(line []byte) bool {
	role := string(d.role.Text())
	if role == "" || d.text == nil && len(d.blocks) == 0 {
		return false
	}
	if role == "user" && len(d.blocks) > 0 {
		d.provenance.Time = cmp.Or(cursorTime(d.blocks[0].text.Value().Str), d.provenance.Time)
	}
	if role != "assistant" {
		return true
	}
	first := len(d.queue)
	d.readLocatedContent(line, d.text, d.blocks)
	for i := range len(d.queue) - first {
		if call := d.queue[first+i].Call; call != nil {
			// No result says so, but a call without arguments cannot have edited anything.
			isEmpty := slices.Contains([]string{"", "null", "{}", `""`}, call.Input)
			d.emitResult(ToolResult{CallID: call.ID, Failed: isEmpty})
		}
	}
	d.endMessage()
	return true
}

func (*cursor) end() {}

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
