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
	calls  map[uint64]callRecord // by the id of a step

	keepAll        map[string]bool // the histories that let nothing go
	needsRereading bool
}

// A callRecord is what is remembered of a step, in order to know its copies.
type callRecord struct {
	time    int64 // of the earliest copy; a forked session stamps its copies anew
	counted bool  // in this reading
}

func newJournal(until time.Time, canReread bool) *journal {
	j := &journal{until: until, canReread: canReread, seed: maphash.MakeSeed()}
	j.calls = map[uint64]callRecord{}
	j.keepAll = map[string]bool{}
	j.restart()
	return j
}

// restart prepares for reading the inputs again.
func (j *journal) restart() {
	j.histories = map[string]*history{}
	j.doubts = map[string][]*step{}
	j.needsRereading = false
	for id, call := range j.calls {
		j.calls[id] = callRecord{time: call.time}
	}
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
	return s.effect != nil && s.after == nil && (s.effect.Kind == change.Lost || s.effect.Kind == change.Unanswered)
}

// isMadeGood reports whether s is a damaged record of a call of which another input has a whole one.
func (j *journal) isMadeGood(s *step) bool { return isUnconfirmed(s) && j.calls[s.id].counted }

// isCopy reports whether another step stands for the same call, and otherwise notes that s does.
func (j *journal) isCopy(s *step) bool {
	var at int64
	if !s.time.IsZero() {
		at = s.time.UnixNano()
	}
	call, known := j.calls[s.id]
	isEarlier := at != 0 && (at < call.time || call.time == 0)
	switch {
	case !known, !call.counted && at == call.time:
		j.calls[s.id] = callRecord{time: at, counted: true}
		return false
	case isEarlier:
		j.calls[s.id] = callRecord{time: at, counted: true}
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
		if end.lacksSteps {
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
			Edited: h.edited || end.moved, Secret: end.secret || secret.Path(name),
			original: h.original(),
		}
		if file.Status == Complete {
			file.Note = end.note(name)
		}
		files = append(files, file)
	}
	return slices.Clip(files)
}
