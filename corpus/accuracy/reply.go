package main

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// A form is one way to write an edit: a template for the path and the two halves.
type form struct {
	template   string
	wholeLines bool // the search text cannot name part of a line
	block      bool // nor can it, but its first line may lack indentation
}

const (
	openTag  = "<proposed_file_replace_substring file_path=%q change_summary=\"Edit\">\n"
	closeTag = "\n</proposed_file_replace_substring>\n"
)

var forms = []form{
	{template: openTag + "<old_str>%s</old_str>\n<new_str>%s</new_str>" + closeTag},
	{template: openTag + "<old_str>\n%s\n</old_str>\n<new_str>\n%s\n</new_str>" + closeTag, block: true},
	{template: "%s\n```\n<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n```\n", wholeLines: true},
}

// syntax matches text that the forms would take for their own.
var syntax = regexp.MustCompile("(?m)^\\s*(={5}|<{5}|>{5}|```)|CDATA")

func (f form) reply(t *trial) string {
	block := fmt.Sprintf(f.template, t.path, strings.Join(t.search, "\n"), strings.Join(t.replace, "\n"))
	return withEndings("Here is the change.\n\n"+block, t.crlfReply)
}

func withEndings(text string, crlf bool) string {
	if crlf {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func plannerFor(path, text string, opts plan.Options) *plan.Planner {
	return plan.New(plan.FS(fstest.MapFS{path: {Data: []byte(text)}}), opts)
}

// send returns what a reply makes of a file, or the first reason to refuse it.
func send(reply, path, text string) (string, *change.Problem, error) {
	return planEvents(adapters.Read("-", strings.NewReader(reply), adapters.Options{}), path, text)
}

// planEvents is send for a reply that has been read.
func planEvents(events iter.Seq[change.Event], path, text string) (string, *change.Problem, error) {
	planner := plannerFor(path, text, plan.Options{AllowSyntax: true}) // random lines seldom leave JSON valid
	for e := range events {
		if e.Problem != nil {
			return "", e.Problem, nil
		}
		if e.Change == nil {
			continue
		}
		verdict, err := planner.Add(e)
		if err != nil {
			return "", nil, err
		}
		if len(verdict.Problems) > 0 {
			return "", verdict.Problems[0], nil
		}
	}
	steps, _, err := planner.Steps(false)
	if err != nil || len(steps) != 1 {
		return "", nil, err // which is not the right file
	}
	return steps[0].After.Text, nil, nil
}
