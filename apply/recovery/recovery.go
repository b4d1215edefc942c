// Package recovery rebuilds files from agents' transcripts. It needs no repository.
//
// [Rebuild] puts what all its inputs say of a file in order of time. A whole text that a
// transcript recorded is the truth at its moment, and the edits after the last such text are
// replayed on it. Nothing is guessed: an edit to an unknown text, one that does not fit exactly,
// and a shell command that rewrites the file each leave it [Incomplete] until the next whole text.
package recovery

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// Options choose the files and the moment. The zero value gives the last state of every file.
type Options struct {
	// Until leaves out all that happened after it.
	Until time.Time
	// Paths are patterns, of which a file's recorded path must match one. "*" stays within a
	// name, and "**" stands for any folders. A pattern that is not absolute may start at any
	// depth, and one that matches a folder matches all below it.
	Paths []string
	// StripPrefix is a folder to leave out of the [File.Name] of the files below it.
	StripPrefix string
	// Limits bound the reading of each input.
	Limits parse.Limits
}

// A Status says whether a file could be rebuilt.
type Status string

// The statuses.
const (
	Complete   Status = "complete"   // Text is the file as it was at Time
	Incomplete Status = "incomplete" // Reason says why its text is not known
	Deleted    Status = "deleted"    // the agent deleted it or moved it away, as Reason says
)

// A File is what the transcripts tell of one path.
type File struct {
	// Path is as recorded, with forward slashes. It is relative only if no working folder is known.
	Path string `json:"path"`
	// Name is the relative path that [Result.Save] and [File.Patch] give the file.
	Name   string `json:"name"`
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Note tells of something after Time that may have changed or removed a complete file.
	Note string `json:"note,omitempty"`
	// Time, Source and Line are those of the last call that showed or changed the file.
	Time   time.Time `json:"time,omitzero"`
	Source string    `json:"source"`
	Line   int       `json:"line"`
	// Edited is false for a file that was only read.
	Edited bool `json:"edited"`
	// Secret says that the file, or one that it was renamed from, has the name of a secret.
	Secret bool   `json:"secret,omitempty"`
	Text   string `json:"-"`

	original content // before the first call
}

// A Problem is a part of an input that could not be read.
type Problem struct {
	Source string `json:"source"`
	change.Problem
}

// A Result is all that [Rebuild] found.
type Result struct {
	Files []File // in the order of their paths
	// Problems are the damage in the transcripts. The files that depend on it are incomplete.
	Problems []Problem
	// Skipped has the first problem of each input that is no transcript that inlay can read.
	Skipped []Problem
}

// Rebuild reads the inputs, on all cores, and returns the files that they tell of. It writes
// nothing. Its error is that of a bad option, or of ctx.
func Rebuild(ctx context.Context, inputs []apply.Input, opts Options) (*Result, error) {
	patterns, err := parsePatterns(opts.Paths)
	if err != nil {
		return nil, err
	}
	readOpts := adapters.Options{Options: parse.Options{Limits: opts.Limits}, FileTexts: true, Effects: true}
	if err := readOpts.Validate(); err != nil {
		return nil, err
	}
	canReread := !slices.ContainsFunc(inputs, isStream)
	journal := newJournal(opts.Until, canReread)
	for isRereading := false; ; isRereading = true {
		result := &Result{}
		collect(apply.Events(ctx, inputs, readOpts), journal, result)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result.Files = journal.files(patterns, opts.StripPrefix)
		if !journal.needsRereading || !canReread || isRereading {
			slices.SortFunc(result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
			return result, nil
		}
		journal.restart()
	}
}

// isStream reports whether an input can be read only once.
func isStream(in apply.Input) bool {
	if in.Reader != nil {
		return true
	}
	info, err := os.Stat(in.Name)
	return err == nil && !info.Mode().IsRegular()
}
