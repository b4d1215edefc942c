package fenced

import (
	"iter"
	"path"
	"strings"
	"sync"
	"unicode"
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
	isWellKnown     = wordSet(`Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Justfile justfile Jenkinsfile
		Vagrantfile Caddyfile Pipfile Brewfile LICENSE CODEOWNERS MANIFEST.in`)
	isProduct = wordSet(`node next nuxt vue react express nest angular ember backbone three d3 chart alpine solid p5
		moment day electron socket knex passport anime pixi video`)
	// These are names of languages, or members in code, far more often than extensions.
	isNoExtension = wordSet(`env node react console shell terminal make docker service patch diff cmd python
		properties javascript`)
	mixesLanguages = wordSet(`.vue .svelte .astro .html .php`)
)

// suits reports whether a block in a language may be the named file.
func suits(language, name string) bool {
	block, file := familyOf(language), familyOfFile(name)
	switch {
	case block == "" || block == file || block == "diff" || block == "txt":
		return true
	case file == "" || file == "ini" || file == "txt" || file == "mod": // these get any highlighting
		return block != "js" && block != "py" || file == ""
	case file == "json":
		return false
	}
	return mixesLanguages(path.Ext(name)) && (block == "js" || block == "html" || block == "css")
}

// isPath reports whether name looks like a file's path, above a block in a language.
func isPath(name, language string, isCode bool) bool {
	if name == "" || strings.ContainsAny(name, "`*<>|\"'{}=;,?!:") || strings.HasSuffix(name, "/") {
		return false
	}
	base := path.Base(name)
	ext := strings.TrimPrefix(path.Ext(base), ".")
	stem := strings.TrimSuffix(base, path.Ext(base))
	hasFolder := base != name
	switch {
	case strings.Count(name, "(") != strings.Count(name, ")") || strings.ContainsAny(base, "()"):
		return false
	case isWellKnown(base) || isWellKnown(stem) && ext != "":
		return true
	case ext == "" || !unicode.IsLetter(rune(ext[0])):
		return false
	case base[0] == '.': // ".gitignore" and ".env.local", but not the extension ".py" or the class ".button"
		return isDotfile(base) || hasFolder
	case ext == "js" && isProduct(strings.ToLower(stem)) && !hasFolder:
		return isCode && stem != "Node" && stem != "Next"
	case hasFolder:
		return ext == strings.ToLower(ext) && (name[0] != '@' || isCode)
	}
	return ext == language || familyOf(ext) != "" && !isNoExtension(ext)
}

func isDotfile(base string) bool {
	name, _, hasExtension := strings.Cut(base[1:], ".")
	for _, end := range [...]string{"ignore", "rc", "env", "config", "attributes", "version", "access", "keep"} {
		if strings.HasSuffix(name, end) {
			return true
		}
	}
	return hasExtension && familyOfFile(base) != ""
}

// sameFile reports whether one path is the end of the other, and returns the longer.
func sameFile(a, b string) (longer string, same bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	return a, a == b || strings.HasSuffix(a, "/"+b)
}

// A token is a word of prose, or a code span.
type token struct {
	text   string
	isCode bool
	rest   string // of the line
}

func tokens(line string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for line = strings.TrimSpace(line); line != ""; line = strings.TrimLeft(line, " \t") {
			var t token
			if line[0] == '`' {
				t.isCode = true
				t.text, line, _ = strings.Cut(line[1:], "`")
			} else {
				end := 1
				for end < len(line) && line[end] != ' ' && line[end] != '`' {
					end++
				}
				t.text = line[:end]
				line = line[end:]
			}
			t.rest = line
			if !yield(t) {
				return
			}
		}
	}
}

// word returns the token in lower case, without punctuation. A number or a sign gives "".
func (t token) word() string {
	if t.isCode {
		return "`" + t.text // never one of the vocabulary
	}
	word := strings.TrimFunc(t.text, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ReplaceAll(strings.ToLower(word), "’", "'")
}

func (t token) isFolder() bool {
	return t.isCode && strings.HasSuffix(t.text, "/")
}

// impliedCue returns the cue of a folder's name, or of the remark "(new)".
func (t token) impliedCue() cues {
	if t.isFolder() {
		return cueFolder
	}
	return cueCreate
}

// path returns the path that the token is, or "" if it is none that suits the language.
func (t token) path(language string) string {
	name := t.text
	if !strings.Contains(name, ".") && !strings.Contains(name, "file") && !strings.Contains(name, "EN") &&
		!strings.Contains(name, "OWN") {
		return ""
	}
	if !t.isCode {
		name = strings.TrimRight(strings.TrimLeft(name, `*"'(“`), `*"'):,.”`)
		name = strings.ReplaceAll(name, `\_`, "_")
		if label, _, isLink := strings.Cut(name, "]("); isLink {
			name = strings.TrimPrefix(label, "[")
		}
	}
	if file, line, ok := strings.Cut(name, ":"); ok && strings.Trim(line, "0123456789-:") == "" {
		name = file
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
	first, _, hasSpace := strings.Cut(name, " ")
	isCommand := hasSpace && (isCommonCommand(first) || strings.ContainsAny(first, ".") || strings.Contains(name, " -"))
	if isCommand || !isPath(name, language, t.isCode) || !suits(language, name) {
		return ""
	}
	return name
}
