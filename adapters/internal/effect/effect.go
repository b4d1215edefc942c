// Package effect says what a shell script does to files, as far as its text shows that.
// A program that is not in the table in programs.go is taken to change nothing.
package effect

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/adapters/internal/shell"
	"github.com/inlay/inlay/parse/change"
)

// Of returns the effects of a script that starts in folder. Unless it is certain to have run to
// its end, no text or rename is taken from it. Paths are relative where folder and the script's are.
func Of(script, folder string, certain bool) []change.Effect {
	commands, _ := shell.Parse(script, folder) // a script for another shell shows no effects
	var effects []change.Effect
	for i := range commands {
		c := command{Command: &commands[i], programs: programsByName(), effects: effects}
		c.certain = certain && !c.Conditional && !c.Folder.Unknown
		c.readRedirects()
		c.readProgram(c.Words)
		effects = c.effects
	}
	return effects
}

// A command is one command being read.
type command struct {
	*shell.Command
	programs map[string]program
	certain  bool
	effects  []change.Effect
}

func (c *command) readRedirects() {
	for _, redirect := range c.Redirects {
		target := redirect.Target
		if !redirect.Writes() || target.Text == "" || target.IsDevice() {
			continue
		}
		if redirect.Op == ">" && len(c.Words) == 1 && c.Name() == "cat" && len(c.Redirects) == 1 {
			c.writeInput(target)
		} else {
			c.affect(change.Rewritten, target)
		}
	}
}

// writeInput notes that the command's input becomes a file.
func (c *command) writeInput(target shell.Word) {
	isLiteral := c.Heredoc != nil && !c.Heredoc.Expands && !c.CutOff
	if !c.certain || !isLiteral || target.Expands {
		c.affect(change.Rewritten, target)
		return
	}
	c.add(change.Effect{Kind: change.Written, Path: c.Folder.Resolve(target.Text), Text: c.Heredoc.Text})
}

// affect notes an effect on what a word names.
func (c *command) affect(kind change.EffectKind, target shell.Word) {
	hasWildcard := target.Expands && strings.ContainsAny(target.Text, "*?")
	isLiteral := !target.Expands || strings.Contains(target.Text, "[")
	isPlaced := !c.Folder.Unknown || path.IsAbs(target.Text)
	switch {
	case target.Text == "":
	case isPlaced && (isLiteral || hasWildcard):
		below := hasWildcard || kind != change.Rewritten
		c.add(change.Effect{Kind: kind, Path: c.Folder.Resolve(target.Text), Below: below})
	default: // as in "$DIR/a.go": any file of that name
		c.add(change.Effect{Kind: change.MaybeChanged, Path: ".", Below: true, Suffix: "/" + path.Base(target.Text)})
	}
}

// affectAll notes an effect on each target, or on the working folder if they are not known.
// With suffixes, it is only on such files.
func (c *command) affectAll(kind change.EffectKind, targets []shell.Word, suffixes ...string) {
	isUnknown := func(w shell.Word) bool { return w.Text == "" || w.Text == "{}" }
	if len(targets) == 0 || slices.ContainsFunc(targets, isUnknown) {
		targets = []shell.Word{{Text: "."}}
		if kind == change.Rewritten {
			kind = change.MaybeChanged
		}
	}
	if suffixes == nil {
		suffixes = []string{""}
	}
	for _, target := range targets {
		for _, suffix := range suffixes {
			first := len(c.effects)
			c.affect(kind, target)
			if len(c.effects) > first && c.effects[first].Suffix == "" {
				c.effects[first].Suffix = suffix
			}
		}
	}
}

func (c *command) add(effect change.Effect) {
	effect.Cause = c.describe()
	c.effects = append(c.effects, effect)
}

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w:-]{1,20}$`) })

// describe quotes the command's first words. It stops at one that could be a path, or text that holds a secret.
func (c *command) describe() string {
	const maxWords = 3
	if len(c.Words) == 0 || c.Name() == "echo" || c.Name() == "printf" {
		return "a shell redirection"
	}
	words := []string{c.Name()}
	for _, word := range c.Words[1:min(len(c.Words), maxWords)] {
		if strings.HasPrefix(word.Text, "s:") || !plainWord().MatchString(word.Text) {
			break
		}
		words = append(words, word.Text)
	}
	return "`" + strings.Join(words, " ") + "`"
}
