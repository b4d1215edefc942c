package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
)

func promptCommand(c *console, flags *pflag.FlagSet) action {
	var opts apply.Options
	rootFlag(flags, &opts.Root)
	ignoreFileFlag(flags, &opts.IgnoreFile)
	return func(_ context.Context, args []string) (int, error) {
		if len(args) == 0 {
			return 0, errors.New("name a format: " + strings.Join(promptNames(), ", "))
		}
		prompt, err := findPrompt(args[0])
		if err != nil {
			return 0, err
		}
		paths := args[1:]
		if len(paths) == 0 {
			c.out.print(prompt)
			return exitOK, nil
		}
		if args[0] == toolCall {
			return 0, errors.New("tool definitions are JSON, so no files can follow them")
		}
		if err := opts.Validate(); err != nil {
			return 0, err
		}
		attachment, err := apply.Attach(paths, opts)
		if err != nil {
			return c.reportError(err, false), nil
		}
		c.showAttached(attachment)
		if attachment.Files == 0 {
			return exitRefused, nil
		}
		_, _ = io.WriteString(c.out.data(), prompt+attachment.Text) // the stream keeps its own error
		return exitOK, nil
	}
}

// toolCall is the name under which inlay prompt prints tool definitions.
const toolCall = "tool-call"

func promptNames() []string { return append(formatNames(), toolCall) }

func findPrompt(name string) (string, error) {
	if name == toolCall {
		return adapters.ToolDefinitions(), nil
	}
	for _, f := range adapters.Formats() {
		if f.Name == name {
			return f.Prompt, nil
		}
	}
	return "", fmt.Errorf("there is no format %q; the formats are %s", name, strings.Join(promptNames(), ", "))
}

func (c *console) showAttached(a apply.Attachment) {
	var out strings.Builder
	out.WriteString(c.err.notices(a.LeftOut[:min(len(a.LeftOut), maxShown)]))
	if more := len(a.LeftOut) - maxShown; more > 0 {
		fmt.Fprintf(&out, "%d more are left out\n", more)
	}
	if a.Files == 0 {
		out.WriteString("there is no file there that a model may be shown\n")
	} else {
		fmt.Fprintf(&out, "the prompt holds %s, %.1f kB\n", plural(a.Files, "file"), float64(len(a.Text))/1000)
	}
	c.err.print(out.String())
}
