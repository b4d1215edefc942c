package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/guard"
)

// listed is how many commits or sessions are shown when no number is given.
const listed = 5

// A tracker is `inlay guard`, with its flags.
type tracker struct {
	*guarded
	flags    *pflag.FlagSet
	noCommit bool
	policy   guard.Policy
	keep     int
	age      time.Duration
}

func guardCommand(c *console, flags *pflag.FlagSet) action {
	t := &tracker{guarded: newOnSession(c, flags), flags: flags}
	flags.BoolVar(&t.noCommit, "no-commit", false, "pre: keep this session's snapshots off the branch")
	flags.Func("allow", "pre --no-commit: `staged` admits targets with staged changes", func(name string) error {
		if name != "staged" {
			return errors.New("only staged can be allowed here")
		}
		t.policy.AllowStaged = true
		return nil
	})
	flags.IntVar(&t.keep, "keep", 0, "prune: keep the newest `N` closed sessions")
	flags.Func("older-than", "prune: only sessions older than `AGE`, such as 30d or 12h", t.setAge)
	return func(ctx context.Context, args []string) (int, error) {
		work, err := t.choose(args)
		if err != nil {
			return 0, err
		}
		return t.do(ctx, work)
	}
}

func (t *tracker) setAge(text string) (err error) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		t.age, err = time.ParseDuration(days + "h")
		const maxDays = 100_000 // more would overflow a Duration
		t.age = min(t.age, maxDays*time.Hour) * 24
	} else {
		t.age, err = time.ParseDuration(text)
	}
	if err != nil || t.age < 0 {
		return errors.New("give an age such as 30d, 12h or 90m")
	}
	return nil
}

var guardVerbs = []string{"pre", "post", "report", "recent", "sessions", "rollback-help", "prune"}

// verbFlags lists the flags that only some of guard's commands take.
var verbFlags = []struct {
	flag  string
	verbs []string
}{
	{"no-commit", []string{"pre"}},
	{"allow", []string{"pre"}},
	{"keep", []string{"prune"}},
	{"older-than", []string{"prune"}},
	{"session", []string{"post", "report", "recent", "rollback-help"}},
}

// choose checks the arguments, and returns the work that they ask for.
func (t *tracker) choose(args []string) (func(context.Context) error, error) {
	if len(args) == 0 {
		return nil, errors.New("name what to do: " + strings.Join(guardVerbs, ", "))
	}
	verb, rest := args[0], args[1:]
	for _, own := range verbFlags {
		if t.flags.Changed(own.flag) && !slices.Contains(own.verbs, verb) {
			return nil, fmt.Errorf("--%s is only for guard %s", own.flag, strings.Join(own.verbs, ", "))
		}
	}
	switch verb {
	case "pre":
		dash := t.flags.ArgsLenAtDash()
		if dash < 2 || dash == len(args) {
			return nil, errors.New("the form is: inlay guard pre REASON -- PATH")
		}
		reason := strings.Join(args[1:dash], " ")
		return func(ctx context.Context) error { return t.pre(ctx, reason, args[dash:]) }, nil
	case "post":
		if len(rest) == 0 {
			return nil, errors.New("the form is: inlay guard post REASON")
		}
		return func(ctx context.Context) error { return t.post(ctx, strings.Join(rest, " ")) }, nil
	case "report":
		return counted(rest, t.report)
	case "recent":
		return counted(rest, t.recent)
	case "sessions":
		return counted(rest, t.sessions)
	case "rollback-help":
		if len(rest) > 0 {
			return nil, errors.New("rollback-help takes no argument; name a session with --session")
		}
		return t.rollbackHelp, nil
	case "prune":
		hasBound := t.flags.Changed("keep") || t.flags.Changed("older-than")
		if len(rest) > 0 || t.keep < 0 || !hasBound {
			return nil, errors.New("prune needs --keep N, --older-than AGE, or both")
		}
		return t.prune, nil
	}
	return nil, fmt.Errorf("there is no guard command %q", verb)
}

// counted returns work with the number that args may give.
func counted(args []string, work func(context.Context, int) error) (func(context.Context) error, error) {
	n := listed
	if len(args) > 0 {
		var err error
		n, err = strconv.Atoi(args[0])
		if err != nil || n < 1 || len(args) > 1 {
			return nil, errors.New("give one positive number, or none")
		}
	}
	return func(ctx context.Context) error { return work(ctx, n) }, nil
}

// answer prints a result as JSON, or else as text that has been escaped.
func answer[T any](t *tracker, result T, text string) {
	if t.json {
		printJSON(t.out, result)
	} else {
		t.out.print(text)
	}
}

func (t *tracker) pre(ctx context.Context, reason string, paths []string) error {
	t.policy.Commit = !t.noCommit
	return t.printOutcome(t.Pre(ctx, reason, paths, t.policy))
}

func (t *tracker) post(ctx context.Context, reason string) error {
	return t.printOutcome(t.Post(ctx, t.session, reason))
}

func (t *tracker) printOutcome(o guard.Outcome, err error) error {
	if err == nil {
		t.err.print(t.err.notices(o.Notices))
		text := sessionText(o.Session) + field("Undo", t.Command("undo", o.Session.ID))
		if len(o.Files) > 0 {
			text += "Files:\n" + filesText(o, "changed")
		}
		answer(t, outcome{string(o.Session.Status), o}, text)
	}
	return err
}

func (t *tracker) report(ctx context.Context, n int) error {
	r, err := t.Report(ctx, t.session, n)
	if err == nil {
		answer(t, r, reportText(r))
	}
	return err
}

func (t *tracker) recent(ctx context.Context, n int) error {
	r, err := t.Report(ctx, t.session, n)
	if err == nil {
		answer(t, struct {
			Recent []guard.Commit `json:"recent"`
		}{r.Recent}, commitsText(r.Recent, ""))
	}
	return err
}

func (t *tracker) sessions(ctx context.Context, n int) error {
	sessions, err := t.Sessions(ctx, n)
	if err == nil {
		answer(t, struct {
			Sessions []*guard.Session `json:"sessions"`
		}{append([]*guard.Session{}, sessions...)}, sessionsText(sessions, ""))
	}
	return err
}

func (t *tracker) rollbackHelp(ctx context.Context) error {
	session, ways, err := t.RollbackHelp(ctx, t.session)
	if err == nil {
		answer(t, struct {
			Session  *guard.Session   `json:"session"`
			Rollback []guard.Rollback `json:"rollback"`
		}{session, ways}, sessionText(session)+"\n"+rollbackText(ways))
	}
	return err
}

func (t *tracker) prune(ctx context.Context) error {
	ids, err := t.Prune(ctx, t.keep, time.Now().Add(-t.age))
	if err == nil {
		answer(t, struct {
			Pruned []string `json:"pruned"`
		}{append([]string{}, ids...)}, "Pruned "+plural(len(ids), "session")+".\n")
	}
	return err
}
