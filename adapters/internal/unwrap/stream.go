package unwrap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A stream is what the providers' decoders share: a reply that stays open until
// its final event, text in deltas, and tool calls in fragments.
type stream struct {
	*Reader
	open         bool   // a reply has begun, and its final event has not come
	model        string // that writes the open reply, if it has been named
	endedReplies int
	deltas       jsonscan.Joiner
	calls        []*partialCall // not yet emitted, oldest first
}

// A partialCall is a tool call whose input is still arriving.
type partialCall struct {
	index    int64 // the provider's number for the call, by which its fragments name it
	id, name string
	pos      change.Pos
	input    []byte
	deltas   jsonscan.Joiner
	framer   jsonscan.Framer
	complete bool

	startInput gjson.Result // the first fragment, if it came with the start of the call
	elsewhere  bool         // see ToolCall.Elsewhere
}

// noMessage stands for the words of an error that has none.
const noMessage = "an error, with no message"

// maxOpenCalls bounds the calls whose fragments may be interleaved.
const maxOpenCalls = 128

// addText emits a delta of the reply's text.
func (s *stream) addText(delta gjson.Result) {
	if delta.Str != "" {
		s.emitText(s.deltas.Text(delta))
	}
}

// openFirstReply is for a record that says nothing, such as a ping. It may start the first reply,
// but after a reply has ended it is only a straggler.
func (s *stream) openFirstReply() {
	if s.endedReplies == 0 {
		s.open = true
	}
}

// findCall returns the latest call with this index that has not been emitted, or nil.
func (s *stream) findCall(index int64) *partialCall {
	for _, call := range slices.Backward(s.calls) {
		if call.index == index {
			return call
		}
	}
	return nil
}

func (s *stream) startCall(index int64, id, name string) *partialCall {
	if len(s.calls) == maxOpenCalls {
		s.calls[0].complete = true
		s.emitCompleteCalls()
	}
	call := &partialCall{index: index, id: id, name: name, pos: s.pos}
	call.framer.MaxDepth = s.Limits.Depth
	s.calls = append(s.calls, call)
	return call
}

// addInput adds a fragment to the input of a call, which may be nil. The call is emitted once its JSON closes.
func (s *stream) addInput(call *partialCall, fragment gjson.Result) {
	if call == nil {
		return
	}
	text := call.deltas.Text(fragment)
	if fragment.IsObject() {
		text = fragment.Raw
	}
	call.input = parse.Append(call.input, text)
	if len(call.input) > s.Limits.Block {
		s.emitProblem(s.Limits.BlockTooLarge())
		return
	}
	if len(call.input) > 0 && call.input[0] == '{' {
		_, closed, _ := jsonscan.Feed(&call.framer, text) // bad JSON is refused when the call is read
		call.complete = call.complete || closed
		s.emitCompleteCalls()
	}
}

// addInputAt is addInput for the call with this index. Input for a call that never began is refused.
func (s *stream) addInputAt(index int64, fragment gjson.Result) {
	call := s.findCall(index)
	if call == nil && strings.TrimSpace(fragment.Str) != "" {
		s.refuseUnknown("delta", "input outside a call")
	}
	s.addInput(call, fragment)
}

func (s *stream) endCalls() {
	for _, call := range s.calls {
		call.complete = true
	}
	s.emitCompleteCalls()
}

func (s *stream) endCall(index int64) {
	if call := s.findCall(index); call != nil {
		call.complete = true
		s.emitCompleteCalls()
	}
}

// emitCompleteCalls keeps the order in which calls began, so it stops at the first incomplete one.
func (s *stream) emitCompleteCalls() {
	for len(s.calls) > 0 && s.calls[0].complete {
		call := s.calls[0]
		s.calls = s.calls[1:]
		input, rest := parse.Detach(call.input, 0)
		call.input = rest
		whole := ToolCall{ID: call.id, Name: call.name, Input: input, Elsewhere: call.elsewhere}
		s.emit(Event{Type: Call, Pos: call.pos, Call: &whole})
	}
}

// finishReply ends the reply. With a cutReason, it was stopped early and its incomplete calls are dropped.
func (s *stream) finishReply(cutReason string) {
	if cutReason != "" {
		s.emitProblem(stoppedEarly(cutReason))
	} else {
		s.endCalls()
	}
	s.closeReply()
}

// failReply ends the reply with the provider's error.
func (s *stream) failReply(failure gjson.Result) {
	s.emitProblem(providerError(cmp.Or(errorText(failure), noMessage)))
	s.closeReply()
}

func (s *stream) closeReply() {
	s.endMessage()
	*s = stream{Reader: s.Reader, endedReplies: s.endedReplies + 1}
}

// end reports a reply that is still open as dropped. Decoders also call it when another reply
// begins, as happens where a client retries and appends to the same log.
func (s *stream) end() {
	if s.open {
		s.emitProblem(connectionDropped())
		s.closeReply()
	}
}

// trackModel calls the decoder's end if a record names another model, since one reply has one model.
func (s *stream) trackModel(model string, end func()) {
	if model == "" {
		return
	}
	if s.model != "" && s.model != model {
		end()
	}
	s.model = model
	s.provenance.Model = model
}

// cutReason returns a provider's stop reason, or "" if it is one of those for a complete reply.
func cutReason(reason string, complete ...string) string {
	if slices.Contains(complete, strings.ToLower(reason)) {
		return ""
	}
	return reason
}
