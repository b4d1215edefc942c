package fenced

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/inlay/inlay/adapters/internal/pathline"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// A lead is what is said about a block.
type lead struct {
	path      string
	isLabel   bool // the path is given as the block's own, and not just spoken of
	mayCreate bool // the block may be a new file
	cues      cues
	isOrder   bool // the sentence above starts with a verb of editing
	// isVouched says that a heading or a description introduces the file, whatever else its words suggest.
	isVouched bool

	lines       []string // of the prose above
	reachesBack bool     // lines are all the prose since the block before

	comment   string // the line of the block that labels it
	otherPath string // of a second label, which disagrees
}

const (
	maxLeadLines  = 8    // of prose that are read above a block
	maxAsideWords = 2    // other words in a line such as "Example usage:"
	fullLead      = 1000 // bytes; with this much prose before a block, a heading may be out of sight
)

// leadLines returns the last lines of the prose since the previous block, and whether that is all of it.
func leadLines(prose []byte) (lines []string, reachesBack bool) {
	isCut := len(prose) >= fullLead
	for len(prose) > 0 && len(lines) < maxLeadLines {
		start := bytes.LastIndexByte(prose, '\n')
		line := prose[start+1:]
		prose = prose[:max(start, 0)]
		if marks, _ := parse.FenceLine(line); marks != "" {
			reachesBack = true
			break
		}
		lostItsStart := isCut && start < 0
		if text := string(bytes.TrimSpace(line)); !isResidue(text) && !lostItsStart {
			lines = append(lines, text)
		}
	}
	slices.Reverse(lines)
	return lines, reachesBack || len(prose) == 0 && !isCut
}

// readLead reads the prose above the fence f, and its info string.
func (r *reader) readLead(f fence) lead {
	lines, reachesBack := leadLines(r.Before())
	if !reachesBack {
		r.section = section{}
	}
	var last sentence
	var headingCues cues
	for i, line := range lines {
		if i == len(lines)-1 {
			last = readLastSentence(line, f.language)
		}
		r.namesFolder = r.namesFolder || sendsToFolder(line)
		if headingLevel(line) == 0 && !mayNameFile(line) && line != "---" {
			continue
		}
		s := readSentence(line, "")
		r.followSection(s, line)
		if s.isHeading() {
			headingCues = s.cuesForSection() | s.cues&cueChoice
		}
	}
	l := r.leadOf(last, f.language)
	l.lines = lines
	l.reachesBack = reachesBack
	if !l.isLabel && !l.isOrder && !l.cues.has(cueOld) {
		l.cues |= headingCues
	}
	l.cues |= headingCues & cueChoice
	if name := r.explicitPath(f, lines); name != "" {
		l.label(name)
	}
	return l
}

// sendsToFolder reports whether a line says in which folder files go, as in "Add these
// to `src/`." or "Both live in the `lib` folder."
func sendsToFolder(line string) bool {
	if !containsAny(line, "/`", "` folder", "` director") {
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

// leadOf joins the last sentence above a block with the section that it stands in.
func (r *reader) leadOf(last sentence, language string) lead {
	l := lead{cues: last.cues, isOrder: last.isOrder}
	owner, ok := r.section.ownerOf(last, language)
	if !ok {
		return l
	}
	isNamedHere := len(last.paths) > 0 && path.Base(last.paths[0]) == path.Base(owner.paths[0])
	isFirst := !r.section.isUsed // the block is the first of its section
	if !isNamedHere && !owner.reachesBlock(last, language, isFirst) {
		return l
	}
	l.path = owner.paths[0]
	followsLabel := isFirst && owner.isLabel()
	isLabelledHere := isNamedHere && last.isLabel()
	l.isLabel = followsLabel && (isLabelledHere || !last.cues.has(cuesOfChange))

	isDescribed := last.otherWords > maxAsideWords || isNamedHere && last.isHeading()
	isIntroduced := followsLabel || isNamedHere && !last.cues.has(cueOld|cueExample|cueOptional)
	l.isVouched = isDescribed && isIntroduced && familyOf(language) == familyOfFile(l.path)
	if isFirst {
		l.cues |= owner.cues & (cuesOfOrder | cuePart | cueWhole | cueFolder)
	}
	l.mayCreate = (isFirst || isNamedHere) && l.introducesFile(owner)
	return l
}

// introducesFile reports whether the block may be a new file at the path that owner names.
func (l *lead) introducesFile(owner sentence) bool {
	lacksFolder := l.cues.has(cueFolder) && !strings.Contains(l.path, "/")
	if owner.refersAway || lacksFolder || isSamplePath(l.path) {
		return false
	}
	isCalledNew := l.cues.has(cueCreate|cueWhole) || owner.beforePath == "add" // "Add `a.py`"
	// "Add this to `.env`" is said whether it exists or not.
	isHidden := strings.HasPrefix(path.Base(l.path), ".")
	mayBePart := l.cues.has(cuePart | cueRemove)
	isPutIn := l.cues.has(cuePut) && !mayBePart && owner.beforePath != "to" // "Put this in `a.py`"
	if isCalledNew || isHidden || isPutIn {
		return true
	}
	isOnlyDescribed := !owner.cues.has(cuePart) && !l.cues.has(cueEdit)
	isAllOfFile := !owner.pointsInto && !mayBePart
	return l.isLabel && (isOnlyDescribed || isAllOfFile)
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
	if familyOfFile(name) == "js" && !isPath(name, "", false) { // a product, such as Node.js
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
	l.mayCreate = same && l.mayCreate || !isPart && !isSamplePath(name)
	l.path = longer
	l.isVouched = true
	l.isLabel = true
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
	if l.isInHome() {
		return true
	}
	isEdit := l.isOrder || l.cues.has(cuesOfOrder|cueWhole) && !l.cues.has(cueOptional)
	return !l.isVouched && !isEdit && l.cues.has(cueAside|cueOld|cueOptional)
}

// mayBeEdit reports whether a block that belongs to no file may be an edit all the same.
// Code is, unless the prose says that it is something else.
func (b *block) mayBeEdit() bool {
	family := familyOf(b.language)
	isOutput := family == "" || family == "txt" || family == "json" && b.cues.has(cueResult|cueAside)
	switch {
	case len(b.head) == 0 || isTree(b.head) || b.isScript() || family == "ps1":
		return false
	case b.isInHome() || b.cues.has(cueOptional):
		return false
	case b.isOrder:
		return true
	case b.cues.has(cueExample) || isOutput && b.cues.has(cueAside):
		return false
	case b.cues.has(cuesOfOrder | cueWhole):
		return true
	}
	return !isOutput && !b.cues.has(cueOld|cueAside)
}

// isInHome reports whether the file is one of the user's own, such as ~/.bashrc, and not the project's.
func (l *lead) isInHome() bool { return strings.HasPrefix(l.path, "~") }

// isResidue reports whether line is blank, or what copying from a web page leaves above a block.
func isResidue(line string) bool {
	const longest = len("Use code with caution.")
	line = strings.TrimSpace(line)
	if line == "" || len(line) > longest {
		return line == ""
	}
	switch line = strings.ToLower(line); line {
	case "copy", "copy code", "copyedit", "edit", "code", "content_copy", "download", "use code with caution.":
		return true
	}
	isLanguage := familyOf(line) != "" || isPlainLanguage(line)
	isAlsoFile := line == "dockerfile" || line == "makefile"
	return isLanguage && !isAlsoFile
}
