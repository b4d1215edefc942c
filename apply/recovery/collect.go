package recovery

import (
	"hash/maphash"
	"iter"
	"path"
	"strings"
	"time"

	"github.com/inlay/inlay/parse/anypath"
	"github.com/inlay/inlay/parse/change"
)

// minUniqueID is the length from which a call's id is taken to be random. A shorter one,
// such as "call_3", may be a counter that every session starts anew.
const minUniqueID = 16

// maxFolderless is how many steps may wait for a later one to show the working folder.
const maxFolderless = 1000

// A collector groups events into steps, and gives those to a journal.
type collector struct {
	journal *journal
	result  *Result
	serial  int
	runs    int
	run     runState
}

// runState is what a collector knows of the transcript that it is in.
type runState struct {
	time     time.Time // the latest recorded, for the events that have none
	folder   string    // the working folder, as recorded or as worked out from the paths
	chain    uint64    // a hash of the steps so far, which a copy of the transcript shares
	problems []Problem
	hasCalls bool

	call       change.Event // the first event of the call being collected
	steps      []*step      // of that call
	stepByPath map[string]*step
	ready      []*step // of earlier calls, waiting to learn the folder
	unanswered []*step // edits with no result, since the last damaged line
	// latestEdits has, by path, the first edit of the latest call that edited the file.
	latestEdits map[string]editID
}

type editID struct{ call, texts uint64 }

func newRunState() runState {
	return runState{stepByPath: map[string]*step{}, latestEdits: map[string]editID{}}
}

func collect(events iter.Seq[change.Event], j *journal, result *Result) {
	c := collector{journal: j, result: result, run: newRunState()}
	for e := range events {
		if e.End {
			c.endRun()
		} else {
			c.add(e)
		}
	}
}

func (c *collector) add(e change.Event) {
	r := &c.run
	if e.CallID != r.call.CallID || e.Turn != r.call.Turn || e.Pos != r.call.Pos {
		c.endCall()
		r.call = e
	}
	if !e.Time.IsZero() {
		r.time = e.Time
	}
	if e.Folder != "" {
		r.folder = e.Folder
	}
	switch {
	case e.FileText != nil:
		c.addText(e.FileText)
	case e.Change != nil:
		c.addChange(e.Change)
	case e.Effect != nil:
		c.addEffect(e.Effect)
	case e.Note != nil && e.Note.Code == change.Unreplayable:
		c.addProblem(e.Source, e.Note.Strict())
	case e.Problem != nil:
		c.addProblem(e.Source, e.Problem)
	}
}

func (c *collector) addText(text *change.FileText) {
	s := c.stepFor(text.Path)
	switch {
	case text.FirstLine > 0:
		s.excerpts = append(s.excerpts, excerptOf(text))
	case text.Moment == change.AfterEdit:
		s.after = text
	default:
		s.before = text
	}
}

func (c *collector) addChange(edit *change.Change) {
	switch {
	case !edit.Recorded:
		c.stepFor(edit.Path).effect = &change.Effect{Kind: change.Lost, Cause: "an edit that is not recorded as made"}
	case edit.Op == change.Rename:
		c.addMove(edit.Path, edit.To, false)
	default:
		s := c.stepFor(edit.Path)
		if s.movedTo != "" { // the call makes a new file where it moved one away
			s = c.newStep(s.path)
		}
		s.changes = append(s.changes, edit)
	}
}

// addMove makes steps of its own, so that the call's earlier changes to the file move with it.
func (c *collector) addMove(from, to string, byShell bool) {
	from = c.resolve(from)
	to = c.resolve(to)
	if from == to {
		return
	}
	leaving := c.newStep(from)
	leaving.movedTo = to
	leaving.byShell = byShell
	arriving := c.newStep(to)
	arriving.movedFrom = from
	arriving.byShell = byShell
}

func (c *collector) addEffect(effect *change.Effect) {
	switch effect.Kind {
	case change.Moved:
		c.addMove(effect.Path, effect.To, true)
	case change.Written:
		c.newStep(c.resolve(effect.Path)).after = &change.FileText{Moment: change.AfterEdit, Text: effect.Text}
	default:
		c.newStep(c.resolve(effect.Path)).effect = effect
	}
}

func (c *collector) addProblem(source string, problem *change.Problem) {
	r := &c.run
	if problem.Path != "" {
		c.stepFor(problem.Path).effect = &change.Effect{Kind: change.Lost, Cause: "an edit that inlay cannot read"}
		return
	}
	r.problems = append(r.problems, Problem{Source: source, Problem: *problem})
	if problem.CallID != "" {
		c.addEffect(&change.Effect{Kind: change.MaybeChanged, Path: ".", Below: true, Cause: "a call that inlay cannot read"})
	}
	// The damage may have taken the result of a call before it.
	for _, s := range r.unanswered {
		lost := *s
		lost.effect = &change.Effect{Kind: change.Lost, Cause: "an edit whose result is damaged or cut off"}
		r.ready = append(r.ready, &lost)
	}
	r.unanswered = nil
}

// resolve returns the full path of a name in the current transcript.
func (c *collector) resolve(name string) string {
	name = anypath.Clean(name)
	if anypath.IsAbs(name) {
		return name
	}
	if c.run.folder == "" {
		// Where no folder is recorded, a call may name a file as "a.go", and its result as "/app/a.go".
		for _, s := range c.run.steps {
			if folder, ok := strings.CutSuffix(s.path, "/"+name); ok && anypath.IsAbs(s.path) {
				c.run.folder = folder + "/"
			}
		}
	}
	return path.Join(c.run.folder, name)
}

// stepFor returns the current call's latest step for a file.
func (c *collector) stepFor(name string) *step {
	name = c.resolve(name)
	if s := c.run.stepByPath[name]; s != nil {
		return s
	}
	return c.newStep(name)
}

func (c *collector) newStep(name string) *step {
	r := &c.run
	c.serial++
	at := place{time: r.time, serial: c.serial, run: c.runs, source: r.call.Source, line: r.call.Line}
	s := &step{place: at, path: name}
	r.steps = append(r.steps, s)
	r.stepByPath[name] = s
	return s
}

func (c *collector) endCall() {
	r := &c.run
	nthOfPath := map[string]int{}
	for _, s := range r.steps {
		s.id = c.identify(s, nthOfPath[s.path])
		nthOfPath[s.path]++
		r.hasCalls = true
		if s.hasEffect(change.Unanswered) {
			r.unanswered = append(r.unanswered, s)
		}
	}
	r.ready = append(r.ready, r.steps...)
	r.steps = nil
	clear(r.stepByPath)
	if r.folder != "" || len(r.ready) > maxFolderless {
		c.handOver()
	}
}

// handOver gives the journal the steps that are ready, in the folder that is known by now.
func (c *collector) handOver() {
	for _, s := range c.run.ready {
		for _, name := range []*string{&s.path, &s.movedFrom, &s.movedTo} {
			if *name != "" && !anypath.IsAbs(*name) && anypath.IsAbs(c.run.folder) {
				*name = path.Join(c.run.folder, *name)
			}
		}
		c.journal.add(s)
	}
	c.run.ready = nil
}

// identify returns a number that a step shares only with its copies.
func (c *collector) identify(s *step, nth int) uint64 {
	r := &c.run
	var hash maphash.Hash
	hash.SetSeed(c.journal.seed)
	maphash.WriteComparable(&hash, [2]string{r.call.CallID, s.path})
	maphash.WriteComparable(&hash, nth)
	if len(r.call.CallID) < minUniqueID {
		maphash.WriteComparable(&hash, s.time.UnixNano())
	}
	isAnonymous := r.call.CallID == "" || len(r.call.CallID) < minUniqueID && s.time.IsZero()
	if isAnonymous { // a copy is then a step with the same texts, after the same steps
		s.hashTexts(&hash)
		maphash.WriteComparable(&hash, r.chain)
		r.chain = hash.Sum64()
		return r.chain
	}
	id := hash.Sum64()
	if len(s.changes) == 0 {
		return id
	}
	// One script may apply several patches to a file, all under its own id. Their texts tell them apart.
	s.hashTexts(&hash)
	edit := editID{call: id, texts: hash.Sum64()}
	if first := r.latestEdits[s.path]; first.call == id && first != edit {
		return edit.texts
	}
	r.latestEdits[s.path] = edit
	return id
}

func (c *collector) endRun() {
	c.endCall()
	c.handOver()
	problems := c.run.problems
	isForeign := len(problems) > 0 && problems[0].Code == change.Malformed && !c.run.hasCalls
	if isForeign {
		c.result.Skipped = append(c.result.Skipped, problems[0])
	} else {
		c.result.Problems = append(c.result.Problems, problems...)
	}
	c.runs++
	c.run = newRunState()
}
