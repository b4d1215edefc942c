package recovery

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/inlay/inlay/guard/secret"
	"github.com/inlay/inlay/parse/change"
)

// A journal holds the steps that the files' last states depend on. They come in any order.
//
// So that memory follows the files and not the logs, a history lets go of steps that seem to be
// of no use. A later input can show that they were, as when it renames the file at an earlier
// time. Then the inputs are read once more, and that file's steps are all kept.
type journal struct {
	until     time.Time
	canReread bool
	seed      maphash.Seed

	histories map[string]*history // by pathKey
	// doubts are the effects that name a folder or a pattern, by the folder that they lie in.
	doubts map[string][]*step
	// counted has the time of each step so far, by its id. A forked session stamps its copies anew, and the
	// earliest is the true one. Where that came too late, earliest has its time for the next reading.
	counted, earliest map[uint64]int64
	// A subagent's call may be logged twice, and only once with the file's text. bare has the edits that were
	// counted without one. If a fuller copy follows, its id goes to hasFuller for the next reading.
	bare, hasFuller map[uint64]bool

	keepAll        map[string]bool // the histories that let nothing go
	needsRereading bool
}

func newJournal(until time.Time, canReread bool) *journal {
	j := &journal{until: until, canReread: canReread, seed: maphash.MakeSeed()}
	j.earliest = map[uint64]int64{}
	j.keepAll = map[string]bool{}
	j.hasFuller = map[uint64]bool{}
	j.restart()
	return j
}

// restart prepares for reading the inputs again.
func (j *journal) restart() {
	j.histories = map[string]*history{}
	j.doubts = map[string][]*step{}
	j.bare = map[uint64]bool{}
	j.needsRereading = false
	j.counted = map[uint64]int64{}
}

func (j *journal) add(s *step) {
	isTooLate := !j.until.IsZero() && s.time.After(j.until)
	if isTooLate || !isUnconfirmed(s) && j.isCopy(s) {
		return
	}
	if s.effect != nil && s.effect.Below {
		folder := pathKey(fixedFolder(s.path))
		j.doubts[folder] = append(j.doubts[folder], s)
		return
	}
	key := pathKey(s.path)
	h := j.histories[key]
	if h == nil {
		h = &history{}
		j.histories[key] = h
	}
	if s.movedTo != "" {
		j.keepAll[key] = true
	}
	h.add(s)
	if !j.keepAll[key] {
		h.shed(j.canReread)
	}
}

// isUnconfirmed reports whether s is a damaged record of a call, which a whole copy makes good.
func isUnconfirmed(s *step) bool {
	return s.after == nil && (s.hasEffect(change.Lost) || s.hasEffect(change.Unanswered))
}

// isMadeGood reports whether s is a damaged record of a call of which another input has a whole one.
func (j *journal) isMadeGood(s *step) bool {
	_, isCounted := j.counted[s.id]
	return isCounted && isUnconfirmed(s)
}

// isCopy reports whether another step stands for the same call, and otherwise notes that s does.
func (j *journal) isCopy(s *step) bool {
	var at int64
	if !s.time.IsZero() {
		at = s.time.UnixNano()
	}
	if earliest, ok := j.earliest[s.id]; ok && at > earliest {
		return true
	}
	isBare := len(s.changes) > 0 && !s.resets()
	if isBare && j.hasFuller[s.id] {
		return true
	}
	if s.resets() && j.bare[s.id] {
		j.hasFuller[s.id] = true
	}
	counted, isCounted := j.counted[s.id]
	switch {
	case at == 0 && j.earliest[s.id] != 0: // a copy that has a time stands for it
	case !isCounted:
		j.counted[s.id] = at
		if isBare {
			j.bare[s.id] = true
		}
		return false
	case at != 0 && (at < counted || counted == 0):
		j.earliest[s.id] = at
		j.needsRereading = true
	}
	return true
}

// doubtsAbout returns the effects on folders and patterns that reach a file between two places.
func (j *journal) doubtsAbout(name string, from place, to *place) []*step {
	var found []*step
	key := pathKey(name)
	for folder := key; ; folder = path.Dir(folder) {
		for _, s := range j.doubts[folder] {
			isBetween := s.compare(from) > 0 && (to == nil || s.compare(*to) < 0)
			hasSuffix := strings.HasSuffix(key, s.effect.Suffix)
			if isBetween && hasSuffix && !j.isMadeGood(s) && reaches(pathKey(s.path), key) {
				found = append(found, s)
			}
		}
		if path.Dir(folder) == folder {
			return found
		}
	}
}

// files replays the histories whose paths match.
func (j *journal) files(patterns patterns, stripPrefix string) []File {
	var files []File
	for key, h := range j.histories {
		name := h.steps[len(h.steps)-1].path
		if !patterns.match(name) {
			continue
		}
		end := j.replay(h, nil)
		if h.first == nil && !end.listed {
			continue
		}
		hasFuller := func(s *step) bool { return j.hasFuller[s.id] }
		if end.lacksSteps || slices.ContainsFunc(h.steps, hasFuller) {
			j.keepAll[key] = true
			j.needsRereading = true
		}
		if why := h.whyUnordered(!j.until.IsZero()); why != "" {
			end.content = content{status: Incomplete, reason: why}
		}
		file := File{
			Path: name, Name: nameOf(name, stripPrefix),
			Status: end.status, Reason: end.reason, Text: end.text,
			Time: end.last.time, Source: end.last.source, Line: end.last.line,
			Edited: h.edited || end.moved || end.status == Deleted, Secret: end.secret || secret.Path(name),
			original: h.original(),
		}
		if file.Status == Complete {
			file.Note = end.note(name)
		}
		files = append(files, file)
	}
	return files
}
