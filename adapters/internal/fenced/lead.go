package fenced

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/markdown"
	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A lead is what is said about a block.
type lead struct {
	path      string
	isLabel   bool // the path is given as the block's own, and not just spoken of
	mayCreate bool
	cues      cues
	isOrder   bool // the sentence above starts with a verb of editing
	// isVouched says that a heading or a description introduces the file, whatever else its words suggest.
	isVouched bool
	lines     []string // of the prose above
	isAll     bool     // they reach back to the block before
	comment   string   // the line of the block that labels it
	otherPath string   // of a second label, which disagrees
}

// A section is the part of an answer that is about one file.
type section struct {
	sentence      // that named the file
	isUsed   bool // a block has been read for it
}

const (
	maxLeadLines  = 8    // of prose that are read above a block
	maxAsideWords = 2    // other words in a line such as "Example usage:"
	fullLead      = 1000 // bytes; with this much prose before a block, a heading may be out of sight
)

// leadLines returns the last lines of the prose since the previous block, and whether that is all of it.
func leadLines(prose []byte) (lines []string, isAll bool) {
	isCut := len(prose) >= fullLead
	for len(prose) > 0 && len(lines) < maxLeadLines {
		start := bytes.LastIndexByte(prose, '\n')
		line := prose[start+1:]
		prose = prose[:max(start, 0)]
		if marks, _ := parse.FenceLine(line); marks != "" {
			isAll = true
			break
		}
		if text := string(bytes.TrimSpace(line)); !isResidue(text) && (start >= 0 || !isCut) {
			lines = append(lines, text)
		}
	}
	slices.Reverse(lines)
	return lines, isAll || len(prose) == 0 && !isCut
}

// readLead reads the prose above the fence f, and its info string.
func (r *reader) readLead(f fence) lead {
	lines, isAll := leadLines(r.Before())
	if !isAll {
		r.section = section{}
	}
	var last sentence
	var headingCues cues
	for i, line := range lines {
		if i == len(lines)-1 {
			last = closingWords(line, f.language)
		}
		r.namesFolder = r.namesFolder || sendsToFolder(line)
		if headingLevel(line) == 0 && !mayNameFile(line) && line != "---" {
			continue
		}
		s := readSentence(line, "")
		r.follow(s, line)
		if s.isHeading() {
			headingCues = s.cuesForSection()
		}
	}
	l := r.leadOf(last, f.language)
	l.lines = lines
	l.isAll = isAll
	if !l.isLabel && !l.isOrder && !l.cues.has(cueOld) {
		l.cues |= headingCues
	}
	if name := r.explicitPath(f, lines); name != "" {
		l.label(name)
	}
	return l
}

// sendsToFolder reports whether a line says in which folder files go, as in "Add these
// to `src/`." or "Both live in the `lib` folder."
func sendsToFolder(line string) bool {
	endsFolder := func(end string) bool { return strings.Contains(line, end) }
	if !slices.ContainsFunc([]string{"/`", "` folder", "` director"}, endsFolder) {
		return false
	}
	s := readSentence(line, "")
	if len(s.paths) > 0 && strings.Contains(s.paths[0], "/") {
		return false
	}
	placesFiles := false
	for token := range tokens(line) {
		placesFiles = placesFiles || isPlacing(token.word())
	}
	return placesFiles && !s.cues.has(cueAside)
}

// cuesForSection returns what a heading says about the blocks below it.
func (s *sentence) cuesForSection() cues {
	if s.cues.has(cueEdit|cueCreate) || s.otherWords > maxAsideWords {
		return s.cues & (cueEdit | cueCreate | cueOptional)
	}
	return s.cues & (cueAside | cueExample | cueOptional)
}

// changesSubject reports whether a line of prose may turn to another file.
func changesSubject(line string) bool {
	s := readSentence(line, "")
	return s.isHeading() || len(s.paths) > 0 || s.cues.has(cueElsewhere)
}

// mayNameFile is a quick test for a dot inside a word, or a name such as Makefile.
func mayNameFile(line string) bool {
	for rest := line; ; {
		_, after, found := strings.Cut(rest, ".")
		if !found || after == "" {
			return strings.Contains(line, "file")
		}
		if after[0] != ' ' {
			return true
		}
		rest = after
	}
}

// closingWords reads the last sentence of a line, with the files of the whole line if it names none itself.
func closingWords(line, language string) sentence {
	end := lastSentence(line)
	if end == line || headingLevel(line) > 0 {
		return readSentence(line, language)
	}
	s := readSentence(end, language)
	if len(s.paths) > 0 || !mayNameFile(line) {
		return s
	}
	whole := readSentence(line, language)
	whole.cues = s.cues | whole.cues&(cueCreate|cueFolder|cueEdit|cueRemove|cueOptional)
	whole.isOrder = whole.isOrder || s.isOrder
	return whole
}

// follow moves to the section that a line of prose starts, if it starts one.
func (r *reader) follow(s sentence, line string) {
	current := r.section
	isSame := false
	if len(s.paths) == 1 && len(current.paths) == 1 {
		s.paths[0], isSame = sameFile(s.paths[0], current.paths[0])
		if !isSame {
			s = readSentence(line, "")
		}
	}
	isFreshLabel := current.isLabel() && !current.isUsed
	givesOrder := s.cues.has(cueEdit|cueCreate|cueRemove) && s.isOrder || s.pointsInto && s.cues.has(cueEdit)
	// "**Before:**" and the like belong to the section that they stand in.
	isStep := s.level == boldLevel && s.otherWords == 0 || joinsPair(line)
	endsSection := s.isHeading() && !isStep && (current.level == 0 || s.level <= current.level)
	switch {
	case isSame && !s.isLabel():
	case s.isLabel(), len(s.paths) > 0 && (!isFreshLabel || givesOrder):
		r.section = section{sentence: s}
	case endsSection || line == "---":
		r.section = section{}
	}
}

// leadOf joins the last sentence above a block with the section that it stands in.
func (r *reader) leadOf(last sentence, language string) lead {
	l := lead{cues: last.cues, isOrder: last.isOrder}
	owner := r.section.sentence
	if len(owner.paths) > 1 && len(last.paths) == 1 { // the language has ruled the others out
		owner = last
	}
	if len(owner.paths) != 1 || !suits(language, owner.paths[0]) {
		if len(last.paths) != 1 {
			return l
		}
		owner = last
	}
	isNamedHere := len(last.paths) > 0 && path.Base(last.paths[0]) == path.Base(owner.paths[0])
	isFresh := !r.section.isUsed
	// A file that was merely spoken of further up may no longer be the subject.
	isSubject := owner.isLabel() || isFresh || owner.pointsInto && l.cues.has(cueEdit|cueOld|cueRemove)
	isOutput := language == "" && !isFresh || isPlainLanguage(language) && familyOfFile(owner.paths[0]) != "txt"
	if !isNamedHere && (!isSubject || isOutput && !l.cues.has(cueEdit) && !owner.isFreshDotfile(isFresh)) {
		return l
	}
	l.path = owner.paths[0]
	l.isLabel = isFresh && owner.isLabel() && (isNamedHere && last.isLabel() || !l.cues.has(cueEdit|cueOld|cueRemove))
	isDescribed := last.otherWords > maxAsideWords || isNamedHere && last.isHeading()
	isIntroduced := isFresh && owner.isLabel() || isNamedHere && !l.cues.has(cueOld|cueExample|cueOptional)
	l.isVouched = isDescribed && isIntroduced && familyOf(language) == familyOfFile(l.path)
	if isFresh {
		l.cues |= owner.cues & (cueEdit | cueRemove | cueCreate | cuePart | cueWhole | cueFolder)
	}
	l.mayCreate = (isFresh || isNamedHere) && l.introducesFile(owner)
	return l
}

func (s *sentence) isFreshDotfile(isFresh bool) bool {
	return isFresh && s.isLabel() && familyOfFile(s.paths[0]) == ""
}

// introducesFile reports whether the block may be a new file at the path that owner names.
func (l *lead) introducesFile(owner sentence) bool {
	lacksFolder := l.cues.has(cueFolder) && !strings.Contains(l.path, "/")
	switch {
	case owner.refersAway || lacksFolder || strings.Contains(l.path, "path/to/"):
		return false
	case l.cues.has(cueCreate|cueWhole) || owner.verb == "add" || path.Base(l.path)[0] == '.':
		return true
	case l.cues.has(cuePut) && !l.cues.has(cuePart|cueRemove) && owner.verb != "to":
		return true
	}
	isDescribed := l.isLabel && !owner.cues.has(cuePart) && !l.cues.has(cueEdit)
	return isDescribed || l.isLabel && !owner.pointsInto && !l.cues.has(cuePart|cueRemove)
}

// explicitPath returns the path in f's info string. Where labels are trusted, any name alone above f will do too.
func (r *reader) explicitPath(f fence, lines []string) string {
	if name := pathline.InInfo(f.info); name != "" {
		return name
	}
	if !r.trustsLabels || len(lines) == 0 {
		return ""
	}
	name := pathline.FileAbove([]byte(lines[len(lines)-1]+"\n"), 1)
	if familyOfFile(name) == "js" && !isPath(name, "", false) {
		return ""
	}
	return name
}

// label gives the block a path of its own. A longer form of it from the prose is kept.
func (l *lead) label(name string) {
	longer, same := sameFile(name, l.path)
	if !same {
		longer = name
	}
	isPart := l.cues.has(cuePart|cueRemove) && l.cues.has(cueEdit|cueRemove) && !l.cues.has(cueCreate)
	l.mayCreate = same && l.mayCreate || !isPart && !strings.Contains(name, "path/to/")
	l.path = longer
	l.isVouched = true
	l.isLabel = true
}

// takeCommentLabel labels b by a comment on its first line, or just below a line such as "#!/bin/sh".
func (r *reader) takeCommentLabel(b *block) {
	head := b.head
	if len(head) > 1 && (strings.HasPrefix(head[0], "#!") || head[0] == "<?php") {
		head = head[1:]
	}
	if len(head) == 0 || r.trustsLabels && b.isLabel {
		return
	}
	isMarkdown := familyOf(b.language) == "md" || markdown.IsFile(b.path)
	s, ok := commentLabel(head[0], b.language)
	if !ok || isMarkdown && head[0][0] == '#' {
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
		if !ok || strings.HasPrefix(text, "!") || !mayNameFile(text) || strings.HasPrefix(text, "include") {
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

// claim returns how much the prose vouches for the block.
func (l *lead) claim() change.Claim {
	switch {
	case l.cues.has(cueWhole) && !l.cues.has(cuePart|cueOld):
		return change.ClaimsWhole
	case l.cues.has(cueEdit | cueRemove):
		return change.ClaimsEdit
	}
	return change.ClaimsFile
}

// isAside reports whether a block that the prose ties to a file is only talk about that file.
func (l *lead) isAside() bool {
	isEdit := l.isOrder || l.cues.has(cueEdit|cueRemove|cueCreate|cueWhole) && !l.cues.has(cueOptional)
	if strings.HasPrefix(l.path, "~") {
		return true
	}
	return !l.isVouched && !isEdit && l.cues.has(cueAside|cueOld|cueOptional)
}

// isFurtherEdit reports whether a block that belongs to no file may be an edit all the same.
// Code is, unless the prose says that it is something else.
func (b *block) isFurtherEdit() bool {
	family := familyOf(b.language)
	isOutput := family == "" || family == "txt" || family == "json" && b.cues.has(cueResult|cueAside)
	switch {
	case len(b.head) == 0 || isTree(b.head) || b.isScript() || family == "ps1":
		return false
	case strings.HasPrefix(b.path, "~") || b.cues.has(cueOptional):
		return false
	case b.isOrder:
		return true
	case b.cues.has(cueExample) || isOutput && b.cues.has(cueAside):
		return false
	case b.cues.has(cueEdit | cueRemove | cueCreate | cueWhole):
		return true
	}
	return !isOutput && !b.cues.has(cueOld|cueAside)
}
