package unwrap

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// Embedded returns a format that refuses a stream or transcript amid plain text. Read as prose,
// its edits would be missed, or written with their JSON escapes, or taken from the user's side.
// Being a format, it never sees the text inside an edit, such as a fixture that the reply writes.
//
// The function edits returns how many edits the input has given so far.
func (r *Reader) Embedded(edits func() int) parse.Format {
	e := &embedded{Reader: r, edits: edits, editsAtUser: -1}
	// The openers are short, or a reply that ends in "Assist" would count as cut off.
	openers := []parse.Opener{{Text: "{"}}
	for _, start := range []string{"User:", "**Use", "Assis", "**Ass", "# aid"} {
		openers = append(openers, parse.Opener{Text: start, LineStart: true})
	}
	return parse.Format{Name: "envelope", Openers: openers, NewReader: func() parse.BlockReader { return e.read }}
}

type embedded struct {
	*Reader
	edits       func() int
	editsAtUser int   // their number at the user's last mark, or -1 on the assistant's side
	checked     int64 // the offset up to which objects have been looked at
	refused     bool
}

// recordKeys are the keys that records start with. Other objects are not waited for.
var recordKeys = []string{
	"id", "type", "object", "created", "created_at", "model", "choices", "candidates", "usageMetadata", "usage",
	"role", "content", "message", "messages", "output", "response", "done", "delta", "index", "sequence_number",
	"status", "background", "custom_id", "parentUuid", "uuid", "sessionId", "cwd", "timestamp", "title", "mapping",
	"system", "stop_reason", "completed_at", "responseId", "modelVersion", "sdkHttpResponse", "ResponseMetadata",
	"messageStart", "contentBlockStart", "contentBlockDelta", "contentBlockIndex",
}

// maxEmbedded is how much of an object is looked at.
const maxEmbedded = 4 << 20

func (e *embedded) read(c *parse.Cursor) {
	switch {
	case c.At(0) == '{':
		e.readObject(c)
	case c.InFence():
	case c.Has(0, aiderHeader):
		e.refuse(c, envelope.Aider)
	case hasRoleMark(c.Window, "User"):
		e.editsAtUser = e.edits()
	case hasRoleMark(c.Window, "Assistant"):
		if e.editsAtUser >= 0 && e.edits() > e.editsAtUser {
			e.refuse(c, envelope.Roles)
		}
		e.editsAtUser = -1
	}
}

func hasRoleMark(w *parse.Window, role string) bool {
	return w.Has(0, roleMark(role, false)) || w.Has(0, roleMark(role, true))
}

func (e *embedded) readObject(c *parse.Cursor) {
	if c.Offset() < e.checked || !slices.Contains(recordKeys, keyAt(c.Window, 0)) {
		return
	}
	end, closed, err := objectEnd(c, min(maxEmbedded, c.Limits.Block/2))
	e.checked = c.Offset() + int64(end)
	if err != nil {
		return
	}
	text := c.Text(0, end)
	var kind envelope.Kind
	if closed && gjson.Valid(text) {
		kind = e.refusedKind(c, gjson.Parse(text))
	} else if !closed && !e.isOwned(gjson.Parse(text)) && e.Edits.InText(text[1:]) {
		kind = undecidedJSON
	}
	if kind != "" {
		e.refuse(c, kind)
		c.Skip(end)
	}
}

// objectEnd returns how far the object at the origin goes, up to limit, and whether it closes there.
// The error is that of a text that turns out not to be JSON, such as `{"id": ...}` in prose.
func objectEnd(c *parse.Cursor, limit int) (end int, closed bool, err error) {
	framer := jsonscan.Framer{MaxDepth: c.Limits.Depth}
	for end < limit && c.At(end) != parse.EOF {
		ahead := c.Buffered()
		n, closed, err := jsonscan.Feed(&framer, ahead[end:min(len(ahead), limit)])
		end += n
		if closed || err != nil {
			return end, closed, err
		}
	}
	return end, false, nil
}

// refusedKind returns the kind of a record that cannot be left as prose, or "". A record that
// is shown as code is an example, unless it holds an edit.
func (e *embedded) refusedKind(c *parse.Cursor, record gjson.Result) envelope.Kind {
	kind := e.kindOf(record)
	if kind == envelope.IR || kind == "" && e.isOwned(record) {
		return ""
	}
	if kind == "" && has(record, "contentBlockIndex") { // from Bedrock's binary framing
		kind = envelope.Bedrock
	}
	indent, startsLine := c.Indent()
	isCode := c.InFence() || c.InCode() || startsLine && len(indent) >= len("    ")
	saysNothing := typeIs(record, "ping") || isSet(failureOf(record))
	if kind != "" && kind != envelope.Chat && !isCode && !saysNothing {
		return kind
	}
	hasEditInText := func(value gjson.Result) bool { return e.Edits.InText(value.Str) }
	if kind != "" && e.holdsEdit(record) || kind == "" && anyValue(record, hasEditInText) {
		return cmp.Or(kind, undecidedJSON)
	}
	return ""
}

// isOwned reports whether an object is for a format to read: an edit, or a tool call written as text.
func (e *embedded) isOwned(object gjson.Result) bool {
	for key := range object.KeysRaw() {
		if e.Edits.OwnsKey(key) && !slices.Contains(recordKeys, key) {
			return true
		}
	}
	return has(object, "name", "function")
}

func (e *embedded) refuse(c *parse.Cursor, kind envelope.Kind) {
	if e.refused {
		return
	}
	e.refused = true
	problem := change.Problemf(change.Malformed, "a stream or transcript (%s) stands here after other text, so it "+
		"is not known who said what; remove that text, or name the input's kind as text", kind)
	c.Refuse(c.Pos(), "", problem.With(change.NameInput))
}
