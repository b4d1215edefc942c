package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/inlay/inlay/apply"
)

// reviewer returns a function that asks on the terminal, whatever standard input is.
func (c *console) reviewer(ctx context.Context) (func(apply.Preview) apply.Decision, error) {
	keysName, screenName := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		keysName, screenName = "CONIN$", "CONOUT$"
	}
	keys, err := os.Open(keysName)
	var display *os.File
	if err == nil {
		display, err = os.OpenFile(screenName, os.O_RDWR, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("--interactive needs a terminal (%w); --dry-run shows the changes without one", err)
	}
	r := &review{ctx: ctx, stream: newStream(display, c.err.screen), keys: bufio.NewReader(keys)}
	return r.ask, nil
}

// A review asks a person about each change.
type review struct {
	ctx context.Context
	*stream
	keys *bufio.Reader
	all  bool // the answer was "all the rest", which holds for later runs too
}

func (r *review) ask(p apply.Preview) apply.Decision {
	if r.all {
		return apply.AcceptAll
	}
	c := p.Event.Change
	title := fmt.Sprintf("(%d/%d) %s %s", p.Number, p.Total, c.Op, c.Path)
	r.print("\n" + r.paint(bold, strings.TrimSuffix(title+": "+c.Summary, ": ")) + "\n")
	for _, n := range p.Verdict.Notes {
		r.print(r.note(p.Event.Source, n))
	}
	for _, problem := range p.Verdict.Problems {
		r.print(r.problem(p.Event.Source, problem))
	}
	fits := len(p.Verdict.Problems) == 0
	question := "Apply this change? [y]es, [n]o, [a]ll the rest, [q]uit and apply nothing: "
	switch {
	case !fits:
		question = "This change does not fit. [s]kip it, or [q]uit and apply nothing: "
	case p.Diff == "":
		r.print("It changes nothing.\n")
	default:
		r.diff(p.Diff)
	}
	for {
		r.print(r.paint(cyan, question))
		switch answer := r.answer(); {
		case answer == "q" || answer == "quit":
			return apply.Quit
		case answer == "n" || answer == "no" || answer == "s" || answer == "skip":
			return apply.Skip
		case fits && (answer == "y" || answer == "yes"):
			return apply.Accept
		case fits && (answer == "a" || answer == "all"):
			r.all = true
			return apply.AcceptAll
		}
	}
}

// answer takes an interrupt, or the end of the terminal's input, for "quit".
func (r *review) answer() string {
	lines := make(chan string, 1)
	go func() {
		line, err := r.keys.ReadString('\n')
		if err != nil {
			line = "quit"
			_, _ = io.WriteString(r.file, "\n")
		}
		lines <- line
	}()
	select {
	case line := <-lines:
		r.screen.Lock()
		defer r.screen.Unlock()
		r.screen.midLine = false // the terminal has echoed the newline
		return strings.ToLower(strings.TrimSpace(line))
	case <-r.ctx.Done():
		return "quit"
	}
}
