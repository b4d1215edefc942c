package main

import (
	"fmt"
	"strings"

	"github.com/inlay/inlay/guard"
)

// The scripts are put together by hand. The reflection in text/template would keep
// megabytes of unused code in the program.

const bashFrame = `# bash completion for inlay. Load it with: source <(inlay completion bash)
_inlay() {
	local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]}
	local command= arguments=0 choices= i
	# bash splits --flag=value into three words.
	if [[ $word == = ]]; then
		word= before+==
	elif [[ $before == = ]]; then
		before=${COMP_WORDS[COMP_CWORD-2]}=
	fi
	for ((i = 1; i < COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		-C | --root) ((i++)) ;;
		-*) ;;
		*) if [[ $command ]]; then ((arguments++)); else command=${COMP_WORDS[i]}; fi ;;
		esac
	done
	COMPREPLY=()
	case $command in
	'') choices='%s' ;;
%s	esac
	if [[ $choices ]]; then
		COMPREPLY=($(compgen -W "$choices" -- "$word"))
	fi
}
complete -o default -F _inlay inlay
`

const bashCommand = `	%s)
		case $before in
%s		*) if [[ $word == -* ]]; then choices='%s'; elif ((arguments == 0)); then choices='%s'; fi ;;
		esac
		;;
`

func bashScript(c *console) string {
	var cases strings.Builder
	for _, cmd := range commands() {
		var values strings.Builder
		names := []string{"--help"}
		for _, f := range cmd.flags(c) {
			names = append(names, "--"+f.name)
			if f.value == "" {
				continue
			}
			pattern := "--" + f.name + "="
			if !f.optional {
				pattern += " | --" + f.name
			}
			if f.short != "" {
				pattern += " | -" + f.short
			}
			fmt.Fprintf(&values, "\t\t%s) choices='%s' ;;\n", pattern, spaced(flagWords(cmd.name, f.name)))
		}
		fmt.Fprintf(&cases, bashCommand, cmd.name, values.String(), spaced(names), spaced(argumentWords(cmd.name)))
	}
	return fmt.Sprintf(bashFrame, spaced(commandNames()), cases.String())
}

const zshFrame = `#compdef inlay
# zsh completion for inlay. Load it, after compinit, with: source <(inlay completion zsh)
_inlay() {
	local context state state_descr line
	local -A opt_args
	local -a subcommands=(
%s	)
	_arguments -C '-C+[the root]:DIR:_files -/' '1: :->command' '*:: :->arguments'
	if [[ $state == command ]]; then
		_describe command subcommands
		return
	fi
	case $words[1] in
%s	esac
}
if [[ $funcstack[1] == _inlay ]]; then
	_inlay "$@"
else
	compdef _inlay inlay
fi
`

func zshScript(c *console) string {
	var list, cases strings.Builder
	for _, cmd := range commands() {
		list.WriteString("\t\t" + guard.Quote(cmd.name+":"+cmd.summary) + "\n")
		var specs []string
		for _, f := range cmd.flags(c) {
			specs = append(specs, zshSpecs(f, flagWords(cmd.name, f.name))...)
		}
		if words := argumentWords(cmd.name); words != nil {
			specs = append(specs, "1:argument:("+spaced(words)+")")
		}
		cases.WriteString("\t" + cmd.name + ")\n\t\t_arguments -s")
		for _, spec := range append(specs, "*:file:_files") {
			cases.WriteString(" \\\n\t\t\t" + guard.Quote(spec))
		}
		cases.WriteString("\n\t\t;;\n")
	}
	return fmt.Sprintf(zshFrame, list.String(), cases.String())
}

// zshSpecs describes each spelling of a flag to zsh's _arguments, as in "*--root=[usage]:DIR:_files -/".
func zshSpecs(f flagInfo, words []string) []string {
	action := " " // nothing can be offered
	switch {
	case words != nil:
		action = "(" + spaced(words) + ")"
	case f.value == "DIR":
		action = "_files -/"
	case f.value == "FILE":
		action = "_files"
	}
	long := "*--" + f.name
	short := "*-" + f.short
	rest := "[" + strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`).Replace(f.usage) + "]"
	switch {
	case f.optional:
		long += "=-"
		rest += "::" + f.value + ":" + action
	case f.value != "":
		long += "="
		short += "+"
		rest += ":" + f.value + ":" + action
	}
	if f.short == "" {
		return []string{long + rest}
	}
	return []string{long + rest, short + rest}
}

func fishScript(c *console) string {
	var out strings.Builder
	out.WriteString("# fish completion for inlay. Load it with: inlay completion fish | source\n")
	complete := func(condition string, options ...string) {
		fmt.Fprintf(&out, "complete -c inlay -n %s %s\n", guard.Quote(condition), spaced(options))
	}
	for _, cmd := range commands() {
		complete("__fish_use_subcommand", "-f -a", cmd.name, "-d", guard.Quote(cmd.summary))
		inCommand := "__fish_seen_subcommand_from " + cmd.name
		if words := spaced(argumentWords(cmd.name)); words != "" {
			complete(inCommand+"; and test (count (commandline -opc)) = 2", "-f -a", guard.Quote(words))
		}
		for _, f := range cmd.flags(c) {
			complete(inCommand, fishOptions(f, flagWords(cmd.name, f.name))...)
		}
	}
	return out.String()
}

// fishOptions describes a flag to fish's complete.
func fishOptions(f flagInfo, words []string) []string {
	options := []string{"-l", f.name, "-d", guard.Quote(f.usage)}
	if f.short != "" {
		options = append(options, "-s", f.short)
	}
	switch {
	case f.optional:
		options = append(options, "-f")
	case f.value == "FILE":
		options = append(options, "-r")
	case f.value == "DIR":
		options = append(options, "-x -a '(__fish_complete_directories)'")
	case f.value != "":
		options = append(options, "-x")
	}
	if words != nil {
		options = append(options, "-a", guard.Quote(spaced(words)))
	}
	return options
}

func spaced(words []string) string { return strings.Join(words, " ") }
