package artifact

import (
	"path"
	"slices"
	"strings"
)

// A kind is what a file's name says that it holds.
type kind int

const (
	other    kind = iota
	code          // a program or a style sheet
	template      // a program with markup in it
	markup
	document
	table
	sample // a patch or a test's data, which may hold anything
)

// extensions lists those of each kind, with a space on both sides of each.
var extensions = [...]string{
	code: " go py pyi js mjs cjs ts mts cts java kt kts scala groovy gradle c h cc cpp cxx hpp m mm cs fs rs swift" +
		" rb pl pm lua r jl dart ex exs erl hs ml clj zig nim sh bash zsh fish ps1 sql css scss less tf proto ",
	template: " jsx tsx vue svelte astro php ",
	markup:   " html htm xhtml xml svg xsl xslt xaml plist csproj ",
	document: " md mdx mdc markdown rst adoc asciidoc org tex prompt ",
	table:    " csv tsv psv tab ",
	sample:   " diff patch rej debdiff eml mbox snap golden txtar ans cast log ",
}

var sampleFolders = []string{"testdata", "fixtures", "__fixtures__", "__snapshots__", "patches"}

func kindOf(name string) kind {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(sampleFolders, folder) {
			return sample
		}
	}
	extension := " " + strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) + " "
	for k, list := range extensions {
		if strings.Contains(list, extension) {
			return kind(k)
		}
	}
	return other
}

func (k kind) isProgram() bool { return k == code || k == template }

// showsExamples reports whether the file is one in which an edit may stand as an example.
func showsExamples(name string) bool {
	k := kindOf(name)
	isPrompt := !k.isProgram() && strings.Contains(strings.ToLower(name), "prompt")
	return k == document || k == sample || isPrompt
}
