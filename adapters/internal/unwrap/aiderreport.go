package unwrap

import "strings"

// An Outcome is what aider's output says became of the edits in a reply.
type Outcome struct {
	// InDiffs says that the edits are unified diffs, and not SEARCH/REPLACE blocks.
	InDiffs bool
	// Applied are the files whose edits were all made, and Declined those that the user kept as they were.
	Applied, Declined []string
	// OthersApplied says that each block which did not fail was applied.
	OthersApplied bool
	// NotRead says that aider took no edit from the reply: it was malformed, or an architect's plan.
	NotRead bool

	failedBlocks map[string]bool // the text between the outer markers, without white space
}

// Failed reports whether aider quoted a block as one that did not match. The body is the
// text between the block's first and last marker.
func (o *Outcome) Failed(body string) bool {
	return len(o.failedBlocks) > 0 && o.failedBlocks[withoutSpace(body)]
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// An aiderReportReader gathers an Outcome from the output that follows a reply.
type aiderReportReader struct {
	outcome       Outcome
	hasBegun      bool
	listsFailures bool // between "failed to match!" and the advice that ends the list
	inFailedBlock bool
	failedBlock   []byte
}

// read takes a line of output, without its "> " and the white space around it.
func (r *aiderReportReader) read(line string, blockMarker func(string) (opens, closes bool)) {
	r.hasBegun = true
	opens, closes := blockMarker(line)
	switch {
	case r.inFailedBlock && closes:
		r.inFailedBlock = false
		r.outcome.failedBlocks[withoutSpace(string(r.failedBlock))] = true
	case r.inFailedBlock:
		r.failedBlock = append(r.failedBlock, line...)
	case r.listsFailures && opens:
		r.inFailedBlock = true
		r.failedBlock = r.failedBlock[:0]
	case strings.HasPrefix(line, "# ") && strings.HasSuffix(line, " failed to match!"):
		r.listsFailures = true
		r.outcome.failedBlocks = map[string]bool{}
	case strings.HasPrefix(line, "The SEARCH section must exactly match"):
		r.listsFailures = false
	case strings.HasPrefix(line, "# The other ") && strings.HasSuffix(line, " applied successfully."):
		r.outcome.OthersApplied = true
	case strings.HasPrefix(line, "^^^ Expected "), strings.HasPrefix(line, "Edit the files?"):
		r.outcome.NotRead = true
	}
	if path, ok := strings.CutPrefix(line, "Applied edit to "); ok {
		r.outcome.Applied = append(r.outcome.Applied, path)
	}
	if path, ok := strings.CutPrefix(line, "Skipping edits to "); ok {
		r.outcome.Declined = append(r.outcome.Declined, path)
	}
}
