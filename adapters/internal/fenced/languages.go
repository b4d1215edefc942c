package fenced

import (
	"path"
	"strings"
	"sync"
)

// families has a row for each kind of text: the languages of its fences, and the extensions of its files.
var families = []string{
	"js javascript jsx mjs cjs ts typescript tsx mts cts node react vue svelte astro",
	"py python python3 pyi", "go golang", "rs rust", "rb ruby rake", "java", "kt kotlin kts gradle groovy", "swift",
	"c h cc cpp cxx hpp c++ ino", "cs csharp c#", "php", "dart", "lua", "scala", "ex exs elixir", "zig", "hs haskell",
	"html htm xml svg xhtml ejs erb jinja j2 hbs tmpl csproj plist xaml", "css scss sass less",
	"json jsonc json5 jsonl", "yaml yml", "toml", "ini cfg conf properties env dotenv nginx service",
	"md markdown mdx", "rst", "tex latex", "csv tsv", "txt", "sql", "graphql gql", "proto protobuf", "prisma",
	"tf hcl terraform", "sh bash zsh shell console shellscript terminal", "ps1 powershell bat cmd", "diff patch udiff",
	"dockerfile docker", "makefile make mk", "cmake", "mod",
}

var familyByName = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for _, row := range families {
		names := strings.Fields(row)
		for _, name := range names {
			byName[name] = names[0]
		}
	}
	return byName
})

// familyOf returns the first name in the row of a language or an extension, or "".
func familyOf(name string) string { return familyByName()[name] }

func familyOfFile(name string) string {
	return familyOf(strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")))
}

func isDiffLanguage(language string) bool { return familyOf(language) == "diff" }

var (
	isPlainLanguage = wordSet(`text txt plaintext plain none output log`)
	mixesLanguages  = wordSet(`.vue .svelte .astro .html .php`)
)

// suits reports whether a block in a language may be the named file.
func suits(language, name string) bool {
	block, file := familyOf(language), familyOfFile(name)
	switch {
	case block == "" || block == file || block == "diff" || block == "txt":
		return true
	case file == "":
		return true
	case file == "ini" || file == "txt" || file == "mod": // these get any highlighting but a program's
		return block != "js" && block != "py"
	case file == "json":
		return false
	}
	return mixesLanguages(path.Ext(name)) && (block == "js" || block == "html" || block == "css")
}
