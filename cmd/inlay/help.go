package main

import (
	"context"
	"embed"
	"strings"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/adapters"
)

//go:embed help/*.txt
var helpFiles embed.FS

func helpText(name string) string {
	text, _ := helpFiles.ReadFile("help/" + name + ".txt") // a test checks that each is there
	return strings.NewReplacer("{formats}", formatNames(), "{kinds}", kindNames()).Replace(string(text))
}

func formatNames() string {
	var names []string
	for _, f := range adapters.Formats() {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

func commandHelp(c *console, cmd command) string {
	flags := newFlagSet(cmd.name)
	cmd.setUp(c, flags)
	if !flags.HasAvailableFlags() {
		return helpText(cmd.name)
	}
	return helpText(cmd.name) + "\nFlags:\n" + flags.FlagUsagesWrapped(100)
}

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
