package unwrap

import (
	"strings"

	"github.com/inlay/inlay/parse/change"
	"github.com/inlay/inlay/parse/envelope"
)

// ReadFailed returns the problem of an input that could not be read to its end.
func ReadFailed(err error) *change.Problem {
	p := change.Problemf(change.Truncated, "the input cannot be read to its end (%v); get a whole copy of it", err)
	p.ForUser = true
	return p
}

// KindNames lists the kinds of input, for a message.
func KindNames() string {
	var names []string
	for _, kind := range envelope.Kinds() {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

func unknownKind() *change.Problem {
	return change.Problemf(change.Malformed, "this JSON is no stream or transcript that inlay knows; "+
		"name its kind (%s), or take the reply out of it with jq -r", KindNames()).With(change.NameInput)
}

func mixedKinds(found, expected envelope.Kind) *change.Problem {
	return change.Problemf(change.Malformed, "this record is of the kind %s, but the input is read as %s; "+
		"give each kind as an input of its own", found, expected).With(change.NameInput)
}

func stoppedEarly(reason string) *change.Problem {
	return change.Problemf(change.Truncated,
		"the provider stopped the reply early (%s); if that is a token limit, give fewer edits at a time", reason).
		With(change.RaiseOutputLimit)
}

func connectionDropped() *change.Problem {
	return change.Problemf(change.Truncated,
		"the stream ends without its final event, so the connection was dropped; ask again")
}

func providerError(message string) *change.Problem {
	return change.Problemf(change.ProviderError, "the provider says: %s; deal with that, and ask again", message)
}

func unknownType(noun, name string) *change.Problem {
	return change.Problemf(change.Malformed, "the %s %.60q is of a type that inlay does not read, and may hold "+
		"an edit; remove it, or give its text as an input of its own", noun, name)
}

func callsWithdrawn() *change.Problem {
	return change.Problemf(change.ProviderError, "another model took over at this fallback block, which withdraws "+
		"the tool calls before it; ask again, or give the reply unstreamed")
}
