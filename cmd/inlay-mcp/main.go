// Command inlay-mcp gives an agent inlay's guarded edits as tools, by the Model
// Context Protocol over standard input and output. It is confined to one root.
//
// It is a program of its own so that the protocol's library does not slow the
// start of the inlay command.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"

	"github.com/inlay/inlay/apply"
)

const usage = `Usage: inlay-mcp [flags]

Serves the tools apply, edit, write, show and undo by MCP, over standard input and
output. An agent starts it:

  claude mcp add inlay -- inlay-mcp
  codex mcp add inlay -- inlay-mcp

Flags:
`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "inlay-mcp:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	var opts apply.Options
	flags := pflag.NewFlagSet("inlay-mcp", pflag.ContinueOnError)
	flags.StringVarP(&opts.Root, "root", "C", ".", "the `DIR` that the tools are confined to")
	flags.StringVar(&opts.IgnoreFile, "ignore-file", "", "the exclusion `FILE` (default: guarded-edit.ignore)")
	showVersion := flags.Bool("version", false, "print the version")
	flags.Usage = func() { fmt.Print(usage + flags.FlagUsages()) }
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return nil
	case err != nil:
		return err
	case flags.NArg() > 0 || opts.Root == "":
		return errors.New("name the root with -C DIR, and give no other argument")
	case *showVersion:
		fmt.Println("inlay-mcp", version())
		return nil
	}
	if err := opts.Validate(); err != nil {
		return err
	}
	opts.Root, err = filepath.Abs(opts.Root)
	if err != nil {
		return err
	}
	// A signal lets a write finish or roll back.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err = newServer(opts).Run(ctx, &mcp.StdioTransport{})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// release is set by the linker in a release archive.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}
