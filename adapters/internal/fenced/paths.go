package fenced

import (
	"path"
	"strings"
	"unicode"
)

var (
	isWellKnown = wordSet(`Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Justfile justfile Jenkinsfile
		Vagrantfile Caddyfile Pipfile Brewfile LICENSE CODEOWNERS MANIFEST.in`)
	// With ".js", these name a library more often than a file.
	isProduct = wordSet(`node next nuxt vue react express nest angular ember backbone three d3 chart alpine solid p5
		moment day electron socket knex passport anime pixi video`)
	// These are names of languages, or members in code, far more often than extensions.
	isNoExtension = wordSet(`env node react console shell terminal make docker service patch diff cmd python
		properties javascript`)
)

// isPath reports whether name looks like a file's path, above a block in a language. With isCode,
// it stands in backticks. It is stricter than package pathline, since name may be any word of a sentence.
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
	case hasFolder: // but not the member "net/http.Get", or the package @scope/name.js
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

// isSamplePath reports whether name only stands for a path that the reader is to fill in.
func isSamplePath(name string) bool { return strings.Contains(name, "path/to/") }

// mayNameFile is a quick test for a dot inside a word, or a name such as Makefile.
func mayNameFile(line string) bool {
	for rest := line; ; {
		_, after, found := strings.Cut(rest, ".")
		if !found || after == "" {
			return strings.Contains(line, "file")
		}
		if after[0] != ' ' {
			return true
		}
		rest = after
	}
}
