package unwrap

import "strings"

// roleMarks reads text in which lines start with "**User:**" and "**Assistant:**",
// as in Cline's export, or with "User:" and "Assistant:".
type roleMarks struct {
	*Reader
	styleKnown  bool // the first line has shown whether the marks are bold
	bold        bool
	inAssistant bool
	userText    strings.Builder // of the user's message being read
}

func newRoleMarks(r *Reader) source { return &roleMarks{Reader: r} }

func roleMark(role string, bold bool) string {
	if bold {
		return "**" + role + ":**"
	}
	return role + ":"
}

// startsRoles looks for the user's or the system's mark, and then for the assistant's.
// Without that one, the input is plain text.
func startsRoles(r *Reader, i int) bool {
	bold := r.w.At(i) == '*'
	if !r.w.Has(i, roleMark("User", bold)) && !r.w.Has(i, roleMark("System", bold)) {
		return false
	}
	assistant := roleMark("Assistant", bold)
	for !r.atEnd(i) {
		if r.w.Has(i, assistant) {
			return true
		}
		i += len(r.w.Line(i))
	}
	return false
}

func (m *roleMarks) step() bool {
	line, startsLine := m.nextPiece()
	if line == "" {
		m.finishMessage()
		return false
	}
	if text := strings.TrimSpace(line); !m.styleKnown && text != "" {
		m.styleKnown = true
		m.bold = strings.HasPrefix(text, "**")
	}
	if mark := m.otherSidesMark(line); startsLine && mark != "" {
		m.finishMessage()
		m.inAssistant = !m.inAssistant
		m.pos = posAfter(m.pos, mark)
		line = line[len(mark):]
	}
	if m.inAssistant {
		m.emitVerbatim(line)
	} else if m.userText.Len() < m.Limits.Block {
		m.userText.WriteString(line)
	}
	return true
}

// otherSidesMark returns the mark that starts line if it ends the current message, or "".
func (m *roleMarks) otherSidesMark(line string) string {
	roles := []string{"Assistant"}
	if m.inAssistant {
		roles = []string{"User", "System"}
	}
	for _, role := range roles {
		if mark := roleMark(role, m.bold); strings.HasPrefix(line, mark) {
			return mark
		}
	}
	return ""
}

func (m *roleMarks) finishMessage() {
	if m.inAssistant {
		m.endMessage()
		return
	}
	m.readUserText(m.userText.String())
	m.userText.Reset()
}
