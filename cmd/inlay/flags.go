package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// A flagInfo is what help and completion know of a flag.
type flagInfo struct {
	name, short string
	// value names the flag's value, such as DIR. It is "" for a switch.
	value string
	// optional says that the value may be left out, and so must be joined on with "=".
	optional bool
	usage    string
	// group is the heading that help lists the flag under.
	group string
}

// groupKey is the annotation that holds a flag's group.
const groupKey = "group"

// groupAs puts the flags that have been declared since the last call under a heading.
func groupAs(flags *pflag.FlagSet, heading string) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Annotations[groupKey] == nil {
			_ = flags.SetAnnotation(f.Name, groupKey, []string{heading}) // it fails only on an unknown flag
		}
	})
}

// flags returns the command's flags, in the order of their declaration.
func (cmd command) flags(c *console) []flagInfo {
	set := newFlagSet(cmd.name)
	cmd.setUp(c, set)
	groupAs(set, "Flags")
	var infos []flagInfo
	set.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		info := flagInfo{name: f.Name, short: f.Shorthand, group: f.Annotations[groupKey][0]}
		info.value, info.usage = pflag.UnquoteUsage(f)
		if f.Value.Type() == "bool" {
			info.value = ""
		}
		info.optional = info.value != "" && f.NoOptDefVal != ""
		infos = append(infos, info)
	})
	return infos
}

// synopsis returns the flag as it is typed, such as "-C, --root DIR".
func (f flagInfo) synopsis() string {
	text := "    --" + f.name
	if f.short != "" {
		text = "-" + f.short + ", --" + f.name
	}
	switch {
	case f.optional:
		return text + "[=" + f.value + "]"
	case f.value != "":
		return text + " " + f.value
	}
	return text
}

// flagsHelp lists flags under their headings.
func flagsHelp(flags []flagInfo) string {
	const usageColumn, width = 28, 100
	var out strings.Builder
	for i, f := range flags {
		if i == 0 || f.group != flags[i-1].group {
			out.WriteString("\n" + f.group + ":\n")
		}
		left := f.synopsis()
		for _, line := range wrap(f.usage, width-usageColumn) {
			fmt.Fprintf(&out, "  %-*s%s\n", usageColumn-2, left, line)
			left = ""
		}
	}
	return out.String()
}

// wrap breaks text into lines of at most width bytes, between its words.
func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
