package fenced

import (
	"cmp"
	"strings"
)

// takeCommentLabel labels b by a comment on its first line, or just below a line such as "#!/bin/sh".
func (r *reader) takeCommentLabel(b *block) {
	head := b.head
	if len(head) > 1 && (strings.HasPrefix(head[0], "#!") || head[0] == "<?php") {
		head = head[1:]
	}
	if len(head) == 0 || r.trusts(b) {
		return
	}
	isHeading := b.isDocument() && strings.HasPrefix(head[0], "#")
	s, ok := commentLabel(head[0], b.language)
	if !ok || isHeading {
		return
	}
	name := s.paths[0]
	_, same := sameFile(name, b.path)
	if b.isLabel && !same {
		b.otherPath = name
		return
	}
	b.cues |= s.cues
	b.comment = strings.TrimSpace(head[0])
	b.label(name)
	b.mayCreate = b.mayCreate && !s.cues.has(cuePart) && !s.pointsInto
	if !same {
		r.section = section{}
	}
}

// commentLabel reads a line such as "// filepath: src/a.ts".
func commentLabel(line, language string) (sentence, bool) {
	line = strings.TrimSpace(line)
	for _, mark := range [...]string{"//", "#", "/*", "{/*", "<!--", "--", ";"} {
		text, ok := strings.CutPrefix(line, mark)
		isDirective := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "include") // #!/bin/sh or #include
		if !ok || isDirective || !mayNameFile(text) {
			continue
		}
		s := readSentence(strings.Trim(text, "*->}= "), language)
		return s, s.isLabel() && !s.cues.has(cueAside)
	}
	return sentence{}, false
}

// withoutComment drops the line that labels text, and the blank lines after it.
func withoutComment(text, comment string) string {
	start := strings.Index(text, comment)
	if comment == "" || start < 0 || strings.Count(strings.TrimSpace(text[:start]), "\n") > 0 {
		return text
	}
	above := strings.TrimRight(text[:start], " \t")
	_, below, _ := strings.Cut(text[start:], "\n")
	if above == "" {
		below = strings.TrimLeft(below, "\r\n")
	}
	return above + below
}

// holdsSecondFile reports whether text has another label like its first.
func holdsSecondFile(text, first, language string) bool {
	for line := range strings.Lines(text) {
		if line[0] != first[0] || strings.TrimSpace(line) == first {
			continue
		}
		if s, ok := commentLabel(line, cmp.Or(familyOf(language), "txt")); ok && !s.pointsInto {
			return true
		}
	}
	return false
}
