// Command inlay applies the file edits in a language model's reply: in the right
// place or not at all, and always undoably. `inlay help` is its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
)

const (
	exitOK          = 0
	exitRefused     = 1
	exitUsage       = 2
	exitEmpty       = 3
	exitFailed      = 4
	exitInterrupted = 130
)

// gcPercent lets the heap grow a little further between collections than Go's default of 100.
const gcPercent = 200

// A command declares its flags, and returns what to do once they are parsed.
type command struct {
	name, arguments, summary string
	setUp                    func(*console, *pflag.FlagSet) action
}

// An action returns the exit code. Its error is one of usage.
type action func(ctx context.Context, args []string) (int, error)

func commands() []command {
	return []command{
		{"apply", "[FILE|DIR...]", "apply a reply; standard input when no file is named", applyCommand},
		{"undo", "[SESSION]", "take a session's changes back", undoCommand},
		{"redo", "[SESSION]", "take an undo back", redoCommand},
		{"show", "[SESSION]", "print a session's diff", showCommand},
		{"log", "[PATH...]", "list the sessions, the newest first", logCommand},
		{"prompt", "FORMAT [FILE|DIR...]", "print instructions that make a model answer in FORMAT", promptCommand},
		{"parse", "[FILE|DIR...]", "print a reply's changes and problems as JSON Lines", parseCommand},
		{"recover", "[FILE|DIR...]", "get files back from agents' transcripts", recoverCommand},
		{"guard", "COMMAND", "protect changes that something else makes; prune sessions", guardCommand},
		{"completion", "SHELL", "print the completions for bash, zsh or fish", completionCommand},
		{"help", "[COMMAND]", "more on a command; also: inlay --version", helpCommand},
	}
}

func findCommand(name string) (command, error) {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], nil
	}
	return command{}, fmt.Errorf("there is no command %q", name)
}

func main() {
	// Most runs are over in milliseconds, and need no collection at all.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(run(newConsole(), os.Args[1:]))
}

func run(c *console, args []string) int {
	if len(args) == 0 {
		c.err.print(helpText("inlay"))
		return exitUsage
	}
	name, args := commandFirst(args)
	if name == "--version" || name == "version" {
		c.out.print("inlay " + version() + "\n")
		return exitOK
	}
	cmd, err := findCommand(name)
	if err != nil {
		c.err.linef("inlay: %v; inlay help lists them", err)
		return exitUsage
	}
	code, err := cmd.run(c, args)
	if optionErr, ok := errors.AsType[*adapters.OptionError](err); ok {
		err = errors.New(wordOptionError(optionErr))
	}
	if err != nil {
		c.err.linef("inlay %s: %v; see inlay help %s", name, err, name)
		return exitUsage
	}
	if c.out.err != nil && !errors.Is(c.out.err, syscall.EPIPE) {
		c.err.linef("inlay: the output is not complete: %v", c.out.err)
		return exitFailed
	}
	return code
}

// run parses the command's flags and acts on them. Its error is one of usage.
func (cmd command) run(c *console, args []string) (int, error) {
	flags := newFlagSet(cmd.name)
	act := cmd.setUp(c, flags)
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		c.out.print(commandHelp(c, cmd))
		return exitOK, nil
	}
	if err != nil {
		return 0, err
	}
	if err := refuseEmpty(flags); err != nil {
		return 0, err
	}
	return act(context.Background(), flags.Args())
}

// refuseEmpty refuses an empty value or argument. That is what an unset shell
// variable leaves, as in -C "$DIR", and the default in its place may be dangerous.
func refuseEmpty(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if f.Value.Type() == "string" && f.Value.String() == "" && f.Name != "message" {
			err = fmt.Errorf("--%s is empty", f.Name)
		}
	})
	if slices.Contains(flags.Args(), "") {
		return errors.New("an argument is empty")
	}
	return err
}

// commandFirst lets -C stand before the command, as with git.
func commandFirst(args []string) (string, []string) {
	switch first := args[0]; {
	case (first == "-C" || first == "--root") && len(args) > 2:
		return args[2], slices.Concat(args[:2], args[3:])
	case strings.HasPrefix(first, "--root=") && len(args) > 1:
		return args[1], slices.Concat(args[:1], args[2:])
	case first == "-h" || first == "--help":
		return "help", args[1:]
	}
	return args[0], args[1:]
}

func newFlagSet(name string) *pflag.FlagSet {
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	return flags
}

// interruptible lets a write finish or roll back at the first signal; a second
// one kills. It also catches SIGPIPE, so that `inlay apply --tee | head` still applies.
func interruptible(ctx context.Context) context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signals = append(signals, s)
		}
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx
}

// release is set by the linker in a release archive.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}
