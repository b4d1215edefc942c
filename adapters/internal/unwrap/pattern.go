package unwrap

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse"
)

// A stream is mostly one record said again and again around another piece of
// text. Once a decoder has read such a record, its like need no decoder.

// Longer records are not worth a pattern: their text outweighs their framing.
const maxPattern = 2 << 10

// A piece is a delta of a stream's text, or of a call's input.
type piece struct {
	stream *stream
	call   *partialCall
	value  gjson.Result
}

func (p *piece) take() {
	if p.call == nil {
		p.stream.delta(p.value)
	} else {
		p.stream.fragment(p.call, p.value)
	}
}

// A pattern is a valid record whose only effect was one piece, with gaps for that
// piece and for the values that no decoder reads. Whatever fills the gaps with
// valid values is valid too, and has the same effect.
type pattern struct {
	piece
	fixed []string // around the gaps; empty if there is no pattern
	at    int      // the gap of the piece
}

// unread reports whether a key's value changes from delta to delta, and means nothing to an edit.
func unread(key string) bool {
	switch key {
	case "created", "created_at", "createTime", "sequence_number", "obfuscation", "tokenCount":
		return true
	}
	return strings.HasSuffix(key, "TokenCount") || strings.HasSuffix(key, "_tokens")
}

// inside returns an object less its last brace, before which Anthropic pads with spaces.
func inside(record string) (string, bool) {
	rest, ok := strings.CutSuffix(trimEnd(record), "}")
	return trimEnd(rest), ok
}

// trimEnd is strings.TrimRight, which would build its set anew for every record.
func trimEnd(text string) string {
	for text != "" && parse.IsSpace(int(text[len(text)-1])) {
		text = text[:len(text)-1]
	}
	return text
}

func (p *pattern) forget() { p.fixed = p.fixed[:0] }

func (p *pattern) learn(record gjson.Result, only piece) {
	p.piece, p.at = only, -1
	from := 0
	var visit func(key, value gjson.Result) bool
	visit = func(key, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(visit)
		} else if isPiece := value.Index == only.value.Index && value.Raw == only.value.Raw; isPiece || unread(key.Str) {
			if isPiece {
				p.at = len(p.fixed)
			}
			p.fixed, from = append(p.fixed, record.Raw[from:value.Index]), value.Index+len(value.Raw)
		}
		return true
	}
	record.ForEach(visit)
	tail, _ := inside(record.Raw[from:])
	if p.fixed = append(p.fixed, tail); p.at < 0 {
		p.forget()
	}
}

// fits reports whether record follows the pattern. If so, its piece is p's.
func (p *pattern) fits(record string) bool {
	if len(p.fixed) == 0 || p.call != nil && p.call.whole {
		return false
	}
	rest, closed := inside(record)
	last := len(p.fixed) - 1
	for i, fixed := range p.fixed[:last] {
		gap, ok := strings.CutPrefix(rest, fixed)
		if !ok {
			return false
		}
		value := gjson.Parse(gap)
		if rest, ok = strings.CutPrefix(gap, value.Raw); !ok || value.Type == gjson.JSON || !gjson.Valid(value.Raw) {
			return false
		}
		if i == p.at {
			p.value = value
		}
	}
	return closed && rest == p.fixed[last] && p.value.Type == gjson.String
}
