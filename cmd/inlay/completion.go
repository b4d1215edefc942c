package main

import (
	"context"
	"embed"
	"errors"
	"strings"
	"text/template"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/guard"
)

//go:embed completion/*.tmpl
var completionFiles embed.FS

// A completedCommand is a command as the templates of the shells see it.
type completedCommand struct {
	Name, Summary string
	// Words are what its first argument can be, if that is no file.
	Words string
	Flags []completedFlag
}

// A completedFlag is a flag as the templates see it.
type completedFlag struct {
	Name, Short, Usage, Value string
	// Words are the values that it knows; Folders and Files say that its value is one.
	Words          string
	Folders, Files bool
	Optional       bool
}

var shells = []string{"bash", "zsh", "fish"}

func completionCommand(c *console, _ *pflag.FlagSet) action {
	return func(_ context.Context, args []string) (int, error) {
		wrongShell := errors.New("name one shell: " + strings.Join(shells, ", "))
		if len(args) != 1 {
			return 0, wrongShell
		}
		text, err := completionFiles.ReadFile("completion/" + args[0] + ".tmpl")
		if err != nil {
			return 0, wrongShell
		}
		// zsh reads a flag's description between brackets, and splits it at colons.
		forZsh := strings.NewReplacer("[", "\\[", "]", "\\]", ":", "\\:")
		functions := template.FuncMap{"quote": guard.Quote, "describe": forZsh.Replace}
		script := template.Must(template.New(args[0]).Funcs(functions).Parse(string(text)))
		return exitOK, script.Execute(c.out, completedCommands(c))
	}
}

func completedCommands(c *console) []completedCommand {
	var all []completedCommand
	for _, cmd := range commands() {
		completed := completedCommand{Name: cmd.name, Summary: cmd.summary, Words: strings.Join(argumentWords(cmd.name), " ")}
		for _, f := range cmd.flags(c) {
			completed.Flags = append(completed.Flags, completedFlag{
				Name:     f.name,
				Short:    f.short,
				Usage:    f.usage,
				Value:    f.value,
				Words:    strings.Join(flagWords(cmd.name, f.name), " "),
				Folders:  f.value == "DIR",
				Files:    f.value == "FILE",
				Optional: f.optional,
			})
		}
		all = append(all, completed)
	}
	return all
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
		var names []string
		for _, cmd := range commands() {
			names = append(names, cmd.name)
		}
		return names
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
