package changefile

import (
	"bytes"

	"github.com/inlay/inlay/parse"
)

// nearby is how far the properties of one payload are looked for, from its path.
const nearby = 512

// strayAction refuses `"action": "change_file"` outside a candidate, so that no
// payload is dropped in silence.
func (r *reader) strayAction(c *parse.Cursor) {
	if isQuoted(c) || !oneOf(keyAt(c.Window, 0), "action") {
		return
	}
	quote := c.At(0)
	look := lookAhead{c.Window, len(`"action`)}
	valueFollows := look.take(quote) && look.take(':') && look.at(quote)
	if !valueFollows {
		return
	}
	if action := keyAt(c.Window, look.i); isEditAction(action) {
		c.Refuse(c.Pos(), "", malformed("this %s action is not part of a payload that can be read; "+
			`write a JSON object, in double quotes, that starts with "action"`, action))
		c.Skip(look.i)
		r.refusedAt = c.Offset()
	}
}

// strayProperty refuses the properties of an edit outside a payload, which is what
// is left of one whose start is broken. The origin is on a brace, and its first key at quote.
func (r *reader) strayProperty(c *parse.Cursor, quote int) {
	look := lookAhead{c.Window, quote}
	namesPath := look.word("name") && look.take(':') && look.word("filePath", "fileName")
	if !namesPath || isQuoted(c) || !look.take(',') || !look.word("value") {
		return
	}
	since := c.Offset() - r.refusedAt
	isRefused := r.refusedAt > 0 && since >= 0 && since < nearby
	if isRefused || !editPropertyFollows(c.Window, look.i) {
		return
	}
	c.Refuse(c.Pos(), "", malformed("these properties of an edit are not part of a payload that can be read; "+
		`start it with {"action": "change_file", "properties": [`))
	c.Skip(look.i)
	r.refusedAt = c.Offset()
}

// isQuoted reports whether the origin is in inline code that is closed. A lone backtick hides nothing.
func isQuoted(c *parse.Cursor) bool {
	return c.InCode() && bytes.IndexByte(c.Head(0, nearby), '`') >= 0
}

func editPropertyFollows(w *parse.Window, from int) bool {
	for i := from; i < from+nearby; {
		line := w.Head(i, from+nearby-i)
		if len(line) == 0 {
			break
		}
		if bytes.Contains(line, []byte(`"operation"`)) || bytes.Contains(line, []byte(`"content"`)) {
			return true
		}
		i += len(line)
	}
	return false
}
