package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"
)

var shells = []string{"bash", "zsh", "fish"}

func completionCommand(c *console, _ *pflag.FlagSet) action {
	return func(_ context.Context, args []string) (int, error) {
		switch strings.Join(args, " ") {
		case "bash":
			c.out.print(bashScript(c))
		case "zsh":
			c.out.print(zshScript(c))
		case "fish":
			c.out.print(fishScript(c))
		default:
			return 0, errors.New("name one shell: " + strings.Join(shells, ", "))
		}
		return exitOK, nil
	}
}

// argumentWords returns what the first argument of a command can be.
func argumentWords(command string) []string {
	switch command {
	case "guard":
		return guardVerbs
	case "prompt":
		return promptNames()
	case "completion":
		return shells
	case "help":
		return commandNames()
	}
	return nil
}

// flagWords returns the values that a flag knows.
func flagWords(command, flag string) []string {
	switch {
	case flag == "format":
		return append(formatNames(), "default", "all")
	case flag == "input":
		return kindNames()
	case flag == "tee":
		return []string{teeRaw, teeText}
	case flag == "allow" && command == "guard":
		return []string{"staged"}
	case flag == "allow":
		return allowanceNames()
	}
	return nil
}

func commandNames() []string {
	var names []string
	for _, cmd := range commands() {
		names = append(names, cmd.name)
	}
	return names
}
