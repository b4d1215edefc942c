package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/guard"
	"github.com/inlay/inlay/parse/change"
)

func rootFlag(flags *pflag.FlagSet, root *string) {
	flags.StringVarP(root, "root", "C", "",
		"the `DIR` that paths are relative to and confined to (default: the current one)")
}

func ignoreFileFlag(flags *pflag.FlagSet, ignoreFile *string) {
	flags.StringVar(ignoreFile, "ignore-file", "",
		"the exclusion `FILE` (default: guarded-edit.ignore at the top of the repository)")
}

// A guarded is what the commands on sessions have in common.
type guarded struct {
	*console
	*guard.Guard
	opts    guard.Options
	json    bool
	session string
}

func newGuarded(c *console, flags *pflag.FlagSet) *guarded {
	g := &guarded{console: c, opts: guard.Options{Announce: c.announce}}
	rootFlag(flags, &g.opts.Root)
	ignoreFileFlag(flags, &g.opts.IgnoreFile)
	flags.BoolVar(&g.json, "json", false, "print the result as JSON")
	return g
}

// newOnSession is newGuarded for a command that acts on one session.
func newOnSession(c *console, flags *pflag.FlagSet) *guarded {
	g := newGuarded(c, flags)
	flags.StringVar(&g.session, "session", "", "the `ID` of the session")
	return g
}

// do calls work with the guard open, and turns its error into an exit code.
func (g *guarded) do(ctx context.Context, work func(context.Context) error) (code int, err error) {
	if err := g.opts.Validate(); err != nil {
		return 0, err
	}
	g.Guard, err = guard.Open(g.opts)
	if err == nil {
		err = work(interruptible(ctx))
		err = errors.Join(err, g.Close())
	}
	if err != nil {
		return g.reportError(err, g.json), nil
	}
	return exitOK, nil
}

// onSession is the action of a command whose one argument may name a session.
func (g *guarded) onSession(work func(context.Context) error) action {
	return func(ctx context.Context, args []string) (int, error) {
		if len(args) > 1 || len(args) == 1 && g.session != "" {
			return 0, errors.New("name one session at most")
		}
		if len(args) == 1 {
			g.session = args[0]
		}
		return g.do(ctx, work)
	}
}

// reportError prints an error of the guard's, and returns its exit code.
func (c *console) reportError(err error, asJSON bool) int {
	result := struct {
		Status   string         `json:"status"`
		Problems guard.Refusals `json:"problems,omitempty"`
		Error    string         `json:"error,omitempty"`
	}{Status: "refused"}
	code := exitRefused
	switch {
	case errors.As(err, &result.Problems):
		for i := range result.Problems {
			r := &result.Problems[i]
			r.Message = advise(r.Message, change.Remedy(r.Remedy))
			c.err.print(c.err.message(red, "", change.Pos{}, change.Code(r.Code), r.Path, r.Message))
		}
	case errors.Is(err, guard.ErrRecovered):
		result.Status = "recovered"
		code = exitOK
		c.announce(err.Error() + "; run the command again to go further back")
	case errors.Is(err, context.Canceled):
		result.Status = "failed"
		result.Error = "interrupted"
		code = exitInterrupted
		c.announce("interrupted; nothing changed")
	default:
		result.Status = "failed"
		result.Error = err.Error()
		code = exitFailed
		c.announce("failed: " + err.Error())
	}
	if asJSON {
		printJSON(c.out, result)
	}
	return code
}

// An outcome is the JSON of a command that changed a session.
type outcome struct {
	Status string `json:"status"`
	guard.Outcome
}
