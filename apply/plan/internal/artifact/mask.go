package artifact

import (
	"path"
	"strings"

	"github.com/inlay/inlay/apply/plan/internal/marker"
)

const (
	valueChars = wordChars + "+/=.!#$%^~"
	// minElided is how much an ellipsis must hide: less is a range, or the end of a word.
	minElided = 8
	// keyBlock is in the first and last line of a private key, which a filter masks as a whole.
	keyBlock = "PRIVATE KEY-"
)

// A maskedLine is a line with a mask in it: "KEY=sk-ab***yz" has the head "KEY=sk-ab" and the tail "yz".
type maskedLine struct {
	head, tail string
	minHidden  int
}

// Mask finds a mask such as *** that would take the place of a real value.
func Mask(e Edit) (line string, found bool) {
	if e.Old == "" || !hasMask(e.New) {
		return "", false
	}
	k := kindOf(e.Path)
	if k == sample || containsAny(path.Base(e.Path), "example", "sample", "template") {
		return "", false
	}
	var old, kept map[string]bool
	suspects := 0
	for _, line := range lines(e.New) {
		line = strings.TrimSpace(line)
		masked, ok := cutMask(line)
		if !ok {
			continue
		}
		if old == nil {
			old = lineSet(e.Old)
			kept = lineSet(e.New)
		}
		if old[line] {
			continue
		}
		suspects++
		if suspects > maxSuspects {
			break
		}
		if masked.head == "" && strings.Contains(e.Old, keyBlock) && !strings.Contains(e.New, keyBlock) {
			return line, true
		}
		if !strings.ContainsAny(masked.head, wordChars) && len(old) > 1 { // nothing says whose value it is
			continue
		}
		for was := range old {
			if !kept[was] && masked.hides(was, k) {
				return line, true
			}
		}
	}
	return "", false
}

func hasMask(text string) bool {
	return containsAny(text, marker.Masks...) || containsAny(text, marker.Ellipses...)
}

// cutMask splits a line at its first mask.
func cutMask(line string) (masked maskedLine, ok bool) {
	start, mask := len(line), ""
	for _, candidate := range marker.Masks {
		if at := strings.Index(line, candidate); at >= 0 && at < start {
			start = at
			mask = candidate
		}
	}
	if mask == "" {
		return cutEllipsis(line)
	}
	masked = maskedLine{head: strings.TrimRight(line[:start], "[<_"), minHidden: 1}
	rest := strings.TrimLeft(line[start:], mask)
	word := leadingValue(rest)
	if containsAny(word, marker.Masks...) || !isRun(mask) { // it has a name, as ***REDACTED*** has
		return masked, true
	}
	masked.tail = word
	isEmphasis := word != "" && strings.HasSuffix(masked.head, " ") && strings.Contains(rest, mask)
	return masked, !isEmphasis
}

// isRun reports whether mask is one character several times.
func isRun(mask string) bool { return strings.Trim(mask, string([]rune(mask)[0])) == "" }

func cutEllipsis(line string) (masked maskedLine, ok bool) {
	for _, ellipsis := range marker.Ellipses {
		head, rest, found := strings.Cut(line, ellipsis)
		if !found || strings.TrimRight(head, wordChars) == head {
			continue
		}
		masked = maskedLine{head: head, tail: leadingValue(rest), minHidden: minElided}
		endsKeyPrefix := strings.HasSuffix(head, "-") || strings.HasSuffix(head, "_")
		return masked, masked.tail != "" || endsKeyPrefix
	}
	return masked, false
}

func leadingValue(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, valueChars))]
}

// hides reports whether the masked line is the line was, with a value covered.
func (m maskedLine) hides(was string, k kind) bool {
	head := m.head
	rest, ok := strings.CutPrefix(was, head)
	if !ok && !k.isProgram() { // a setting is the same with quotes and without, which code is not
		head = strings.TrimRight(head, `"'`)
		rest, ok = strings.CutPrefix(was, head)
	}
	if !ok {
		return false
	}
	namesValue := strings.ContainsAny(head, `=:"'>`) || k == other && strings.ContainsAny(head, lowerCase+upperCase)
	if _, wasMasked := cutMask(was); wasMasked || !namesValue {
		return false
	}
	if !strings.HasSuffix(head, `"`) && !strings.HasSuffix(head, "'") {
		rest = strings.TrimLeft(rest, `"'`)
	}
	hidden, ok := strings.CutSuffix(leadingValue(rest), m.tail)
	return ok && len(hidden) >= m.minHidden && strings.Trim(hidden, "-=#~") != "" // a rule is no value
}
