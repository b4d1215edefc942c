// Package changefile reads JSON payloads with the action change_file or
// create_file: bare, fenced, or amid prose.
package changefile

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/textcall"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

//go:embed prompt.txt
var prompt string

// Format returns the format "change-file".
func Format() parse.Format {
	return parse.Format{
		Name: "change-file", Prompt: prompt,
		Openers:   []parse.Opener{{Text: "{"}, {Text: `"act`}, {Text: `"Act`}, {Text: `"ACT`}, {Text: `'act`}},
		NewReader: func() parse.BlockReader { return new(reader).read },
		OwnsKey:   isCandidateKey,
	}
}

// oneOf reports whether name is among names, in any case.
func oneOf(name string, names ...string) bool {
	return indexOf(name, names) >= 0
}

func indexOf(name string, names []string) int {
	for i, n := range names {
		if len(n) == len(name) && (n == name || strings.EqualFold(n, name)) {
			return i
		}
	}
	return -1
}

// isCandidateKey reports whether an object with this first key may be a payload.
func isCandidateKey(key string) bool {
	return oneOf(key, "action", "thinking", "properties", "sequential", "prompt")
}

func isEditAction(action string) bool { return oneOf(action, "change_file", "create_file") }

func isPropertyKey(key string) bool { return oneOf(key, "name", "value", "type", "description") }

// A reader keeps its memory from one payload to the next.
type reader struct {
	buffer  []byte
	items   []string
	payload payload
	// refusedAt is the offset at which a broken payload was last refused, or 0. Its rest is not refused again.
	refusedAt int64
}

func (r *reader) read(c *parse.Cursor) {
	if c.At(0) != '{' {
		r.strayAction(c)
		return
	}
	quote := c.PastSpace(1, maxGap)
	if c.At(quote) != '"' {
		return
	}
	if key := keyAt(c.Window, quote); !isCandidateKey(key) || c.At(quote+1+len(key)) != '"' {
		r.strayProperty(c, quote)
		return
	}
	pos := c.Pos()
	s := scanner{w: c.Window, maxDepth: c.Limits.Depth, json: r.buffer[:0], items: r.items[:0]}
	s.container(1, topLevel)
	r.buffer = s.json
	r.items = s.items
	isMention := c.InCode() && !s.hasList
	mayBePayload := s.isPayload() || s.hasList || s.hasNestedEdit
	switch {
	case s.failure == tooDeep:
		c.Abort(pos, c.Limits.TooDeep())
	case !mayBePayload && textcall.StartsCall(c.Window, 0): // such as {"action": "edit", "action_input": {...}}
	case isMention:
		c.Skip(s.proseLength())
	case s.failure == cutOff && (s.hasEdit || s.hasList || s.hasNestedEdit):
		c.CutOff(pos, s.path(), "a JSON payload")
		c.EndTurn()
	case s.failure != none && s.isPayload():
		refuseInvalid(c, pos, &s)
		r.refusedAt = c.Offset()
	case s.failure != none:
		c.Skip(s.proseLength())
	case s.firstMended > 0 && !s.isPayload() && !s.hasList:
		c.Skip(s.firstMended)
	default:
		c.Skip(s.i)
		r.report(c, pos, &s)
	}
}

// refuseInvalid reports the payload that starts at pos, at the place where it goes wrong.
func refuseInvalid(c *parse.Cursor, pos change.Pos, s *scanner) {
	c.Skip(s.i)
	wrongAt := c.Pos()
	if inString := s.resume < s.i; inString {
		skipRestOfString(c)
	}
	c.Refuse(wrongAt, s.path(), malformed(
		"the JSON payload that starts on line %d is not valid here: %s; give it again, mended",
		pos.Line, s.cause))
	c.EndTurn()
}

// skipRestOfString passes the rest of a broken string, which is content and not prose.
func skipRestOfString(c *parse.Cursor) {
	for b := c.At(0); b != '"' && b != '\n' && b != parse.EOF; b = c.At(0) {
		if b == '\\' && c.At(1) != parse.EOF {
			c.Skip(1)
		}
		c.Skip(1)
	}
}

// path returns the file that an unfinished payload is for, as far as it says.
func (s *scanner) path() string {
	var props properties
	for _, item := range s.items {
		_ = props.add(gjson.Parse(item)) // the payload is refused already
	}
	return props.path()
}

func (r *reader) report(c *parse.Cursor, pos change.Pos, s *scanner) {
	p := &r.payload
	problem := p.read(gjson.Parse(string(s.json)), s.items)
	switch {
	case s.hasEdit:
	case s.hasNestedEdit:
		problem = malformed("an edit action stands inside another object; give the payload as an object of its own")
	case !p.hasAction && p.hasConversation && pos.Offset == 0:
		problem = malformed("this JSON seems to hold a conversation, but starts like an edit; " +
			"take the reply out of it with jq -r").With(change.NameInput)
	case !p.hasAction && p.has(operation):
		problem = malformed(`the payload has an operation but no action; add "action": "change_file"`)
	case p.describesEdit() && (p.action != "" || !p.hasAction):
		problem = malformed(`the payload has the properties of an edit, but its action is %q; `+
			`make that "change_file" or "create_file"`, p.action)
	default:
		if p.action != "" && p.hasList {
			c.Propose(pos, change.Proposal{Kind: p.action, Attributes: slices.Clone(p.all)})
			c.Meta(pos, p.meta())
		}
		return
	}
	defer c.EndTurn()
	var edit change.Change
	if problem == nil {
		edit, problem = p.change()
	}
	if problem != nil {
		c.Refuse(pos, p.path(), problem)
		return
	}
	if len(s.repairs) > 0 {
		c.Repaired(pos, edit.Path, "mended invalid JSON: "+strings.Join(s.repairs, "; "))
	}
	c.Emit(pos, edit)
	c.Meta(pos, p.meta())
}
