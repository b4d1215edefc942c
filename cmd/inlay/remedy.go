package main

import (
	"strings"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

// flagAdvice words each of the library's remedies as a flag.
var flagAdvice = map[change.Remedy]string{
	change.AllowPlaceholder: "--allow placeholder takes it literally",
	change.AllowSnippet:     "--allow snippet takes it as the whole file",
	change.AllowArtifact:    "--allow artifact writes it as it is",
	change.AllowSyntax:      "--allow syntax writes it all the same",
	change.AllowRepeat:      "--allow repeat applies it again",
	change.AllowStaged:      "--allow staged leaves the staged changes in the index as they are",
	change.RaiseMaxBlock:    "raise --max-block if that is meant",
	change.RaiseMaxTotal:    "raise --max-total if that is meant",
	change.RaiseMaxChanges:  "raise --max-changes if that is meant",
	change.RaiseMaxDepth:    "raise --max-depth if that is meant",
	change.RaiseOutputLimit: "the model's output limit may be too low",
	change.MakeWritable:     "make it writable (chmod u+w) if it may be changed",
	change.DropStrict:       "--strict refuses this",
	change.DropEach:         "do not use --each with this model",
	change.ByteExact:        "--byte-exact takes line endings as written",
	change.NameInput:        "--input names the input's kind",
	change.ChooseTurns:      "--turns chooses them, as in --turns last",
	change.StripPrefix:      "pass --strip-prefix if it only starts with the model's own folder",
	change.NameRoot:         "-C names the root", // guard.NameRoot is the same

	change.Remedy(guard.AdmitPath): "to allow it, add a line that starts with ! to the exclusion file, " +
		"by default guarded-edit.ignore",
	change.Remedy(guard.Force):         "--force overwrites the file, and saves what it overwrites",
	change.Remedy(guard.NameSession):   "--session names one",
	change.Remedy(guard.NameOutFolder): "--out names another folder",
}

// optionFlags names the flag of each option that the library may find fault with.
var optionFlags = map[string]string{
	"Root": "-C", "IgnoreFile": "--ignore-file", "Out": "--out", "Commit": "--commit", "Check": "--check",
	"DryRun": "--dry-run", "Input": "--input", "Turns": "--turns", "Each": "--each", "Formats": "--format",
}

// advise adds the remedy to a message's first line; any further lines quote a file.
func advise(message string, remedy change.Remedy) string {
	advice := flagAdvice[remedy]
	if strings.Contains(message, advice) { // there is none, or inlay parse has worded it
		return message
	}
	end := strings.IndexByte(message+"\n", '\n')
	if strings.HasSuffix(message[:end], ":") {
		return strings.TrimRight(message, "\n") + "\n" + advice
	}
	return message[:end] + "; " + advice + message[end:]
}

func advisedProblem(p *change.Problem) *change.Problem {
	advised := *p
	advised.Message = advise(p.Message, p.Remedy)
	return &advised
}

func advisedNote(n *change.Note) *change.Note {
	advised := *n
	advised.Message = advise(n.Message, n.Remedy)
	return &advised
}

// advisedEvent returns e with its remedy, if it has one, worded in its message.
func advisedEvent(e change.Event) change.Event {
	if e.Problem != nil {
		e.Problem = advisedProblem(e.Problem)
	}
	if e.Note != nil {
		e.Note = advisedNote(e.Note)
	}
	return e
}

// advisedReport returns a copy of r whose messages word their remedies.
func advisedReport(r *apply.Report) *apply.Report {
	advised := *r
	advised.Problems = make([]*change.Problem, len(r.Problems))
	for i, p := range r.Problems {
		advised.Problems[i] = advisedProblem(p)
	}
	advised.Notes = make([]*change.Note, len(r.Notes))
	for i, n := range r.Notes {
		advised.Notes[i] = advisedNote(n)
	}
	return &advised
}

// wordOptionError names the flags that an error of the library's options is about.
func wordOptionError(e *adapters.OptionError) string {
	flags := make([]string, len(e.Fields))
	for i, field := range e.Fields {
		flags[i] = optionFlags[field]
	}
	return strings.Join(flags, " and ") + ": " + e.Reason
}
