//go:build unix

package guard

import (
	"io"
	"testing"
)

func TestKeepReply(t *testing.T) {
	t.Parallel()
	s := newSite(t, "mkdir sub")
	keep := func(text string, failure error) []any {
		kept, err := s.open().KeepReply(t.Context(), func(w io.Writer) error {
			s.ok(errorOf(io.WriteString(w, text)))
			return failure
		})
		return []any{kept, err}
	}
	s.equal(keep("no repository", nil), []any{false, nil})
	s.equal(s.run("ls", "-A"), "sub")

	s.git("init", "-q")
	s.equal(keep("the first", nil), []any{true, nil})
	s.equal(keep("second", nil), []any{true, nil})
	s.equal(keep("cut off", errInjected), []any{false, errInjected})
	reply, err := s.open().Reply()
	s.ok(err)
	s.equal(string(reply), "second")
	s.refused(Missing, errorOf(s.at("sub").open().Reply()))
	s.ok(s.open().DropReply(t.Context(), []byte("the first")))
	s.ok(errorOf(s.open().Reply()))
	s.ok(s.open().DropReply(t.Context(), reply))
	s.refused(Missing, errorOf(s.open().Reply()))
	s.sound()
}
