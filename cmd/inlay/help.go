package main

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
)

//go:embed help/*.txt
var helpFiles embed.FS

func helpText(name string) string {
	text, _ := helpFiles.ReadFile("help/" + name + ".txt") // a test checks that each is there
	const width = 80
	list := func(names []string) string { return strings.Join(wrap(strings.Join(names, ", "), width), "\n  ") }
	return strings.NewReplacer(
		"{commands}", commandsHelp(),
		"{formats}", list(formatNames()),
		"{prompts}", list(promptNames()),
		"{kinds}", list(kindNames()),
	).Replace(string(text))
}

func commandsHelp() string {
	var out strings.Builder
	for _, cmd := range commands() {
		fmt.Fprintf(&out, "  %-29s%s\n", cmd.name+" "+cmd.arguments, cmd.summary)
	}
	return out.String()
}

func formatNames() []string {
	var names []string
	for _, f := range adapters.Formats() {
		names = append(names, f.Name)
	}
	return names
}

func commandHelp(c *console, cmd command) string { return helpText(cmd.name) + flagsHelp(cmd.flags(c)) }

func helpCommand(c *console, _ *pflag.FlagSet) action {
	return func(_ context.Context, args []string) (int, error) {
		if len(args) == 0 {
			c.out.print(helpText("inlay"))
			return exitOK, nil
		}
		cmd, err := findCommand(args[0])
		if err == nil {
			c.out.print(commandHelp(c, cmd))
		}
		return exitOK, err
	}
}
