package unwrap

import "strings"

// roleMarks reads text in which lines start with "**User:**" and "**Assistant:**",
// as in Cline's export, or with "User:" and "Assistant:".
type roleMarks struct {
	*Reader
	bold, assistant, begun bool
	user                   strings.Builder
}

func roleMark(role string, bold bool) string {
	if bold {
		return "**" + role + ":**"
	}
	return role + ":"
}

// startsRoles looks for a reply mark: without one, the input is raw text.
func (e *Reader) startsRoles(i int) bool {
	bold := e.w.At(i) == '*'
	if !e.w.Has(i, roleMark("User", bold)) && !e.w.Has(i, roleMark("System", bold)) {
		return false
	}
	for reply := roleMark("Assistant", bold); !e.atEnd(i); i += len(e.w.Line(i)) {
		if e.w.Has(i, reply) {
			return true
		}
	}
	return false
}

func (r *roleMarks) step() bool {
	line, startsLine := r.nextPiece()
	if !r.begun && strings.TrimSpace(line) != "" {
		r.begun, r.bold = true, strings.HasPrefix(strings.TrimSpace(line), "**")
	}
	other := "Assistant"
	if r.assistant {
		other = "User"
	}
	mark := roleMark(other, r.bold)
	if system := roleMark("System", r.bold); r.assistant && strings.HasPrefix(line, system) {
		mark = system
	}
	if line == "" || startsLine && strings.HasPrefix(line, mark) {
		if r.assistant {
			r.endMessage()
		} else {
			r.userSaid(r.user.String())
			r.user.Reset()
		}
		if line == "" {
			return false
		}
		r.assistant, r.pos, line = !r.assistant, advance(r.pos, mark), line[len(mark):]
	}
	if r.assistant {
		r.verbatim(line)
	} else if r.user.Len() < r.Limits.Block {
		r.user.WriteString(line)
	}
	return true
}
