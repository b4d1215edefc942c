package unwrap

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A stream is what the providers' decoders share: a reply that stays open until
// its final event, text in deltas, and tool calls in fragments.
type stream struct {
	*Reader
	open    bool
	model   string // that writes the open reply, if it has been named
	replies int    // that have ended
	deltas  jsonscan.Joiner
	calls   []*partialCall // not yet emitted, oldest first
}

type partialCall struct {
	index    int64
	id, name string
	pos      change.Pos
	input    []byte
	deltas   jsonscan.Joiner
	framer   jsonscan.Framer
	whole    bool
}

func (s *stream) delta(value gjson.Result) {
	if value.Str == "" {
		return
	}
	effects := s.effects // one more, whether the text is emitted or held as half of a pair
	s.text(s.deltas.Text(value))
	s.effects, s.latest = effects+1, piece{s, nil, value}
}

func (s *stream) call(index int64) *partialCall {
	for _, c := range slices.Backward(s.calls) {
		if c.index == index {
			return c
		}
	}
	return nil
}

// maxOpenCalls bounds the calls that may be interleaved.
const maxOpenCalls = 128

func (s *stream) startCall(index int64, id, name string) *partialCall {
	if len(s.calls) == maxOpenCalls {
		s.calls[0].whole = true
		s.flushWhole()
	}
	c := &partialCall{index: index, id: id, name: name, pos: s.pos, framer: jsonscan.Framer{MaxDepth: s.Limits.Depth}}
	s.calls = append(s.calls, c)
	s.effects++
	return c
}

// fragment adds to a call's input. The call is emitted once its JSON closes.
func (s *stream) fragment(c *partialCall, value gjson.Result) {
	if c == nil {
		return
	}
	s.effects, s.latest = s.effects+1, piece{s, c, value}
	text := c.deltas.Text(value)
	if value.IsObject() {
		text = value.Raw
	}
	c.input = parse.Append(c.input, text)
	if len(c.input) > s.Limits.Block {
		s.trouble(s.Limits.BlockTooLarge())
		return
	}
	if len(c.input) > 0 && c.input[0] == '{' {
		_, closed, _ := jsonscan.Feed(&c.framer, text) // bad JSON is refused when the call is read
		c.whole = c.whole || closed
		s.flushWhole()
	}
}

func (s *stream) endCall(index int64) {
	if c := s.call(index); c != nil {
		c.whole = true
		s.effects++
		s.flushWhole()
	}
}

func (s *stream) flushWhole() {
	for ; len(s.calls) > 0 && s.calls[0].whole; s.calls = s.calls[1:] {
		c := s.calls[0]
		var input string
		input, c.input = parse.Detach(c.input, 0)
		s.emit(Event{Type: Call, Pos: c.pos, ID: c.id, Name: c.name, Text: input})
	}
}

// finish ends the reply. If it was cut, so are its unfinished calls.
func (s *stream) finish(cutReason string) {
	if cutReason != "" {
		s.cut(cutReason)
	} else {
		for _, c := range s.calls {
			c.whole = true
		}
		s.flushWhole()
	}
	s.reset()
}

func (s *stream) fail(value gjson.Result) {
	s.providerError(cmp.Or(errorText(value), "an error, with no message"))
	s.reset()
}

func (s *stream) reset() {
	s.endMessage()
	*s = stream{Reader: s.Reader, replies: s.replies + 1}
}

func (s *stream) end() {
	if s.open {
		s.dropped()
		s.reset()
	}
}

// followModel ends an open reply if a record names another model, since one reply has one.
// The decoder's end does that, as only it knows whether the reply was complete.
func (s *stream) followModel(model string, end func()) {
	if model == "" {
		return
	}
	if s.model != "" && s.model != model {
		end()
	}
	s.model = model
}

// ifCut returns reason, unless it is one of the reasons for a complete reply.
func ifCut(reason string, complete ...string) string {
	if slices.Contains(complete, reason) {
		return ""
	}
	return reason
}

func isSet(value gjson.Result) bool { return value.Type != gjson.Null && value.Type != gjson.False }
