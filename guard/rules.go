package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay/inlay/guard/internal/ignore"
	"github.com/inlay/inlay/guard/secret"
)

const ignoreFileName = "guarded-edit.ignore"

const machinery = "node_modules/ .venv/ venv/ .virtualenv/ .virtualenvs/ .tox/ site-packages/ .replit"

func patterns(lists ...string) func() ignore.Rules {
	return sync.OnceValue(func() ignore.Rules {
		return ignore.Parse(strings.ReplaceAll(strings.Join(lists, " "), " ", "\n"), true)
	})
}

var (
	builtIn   = patterns(secret.Credentials, machinery)
	installed = patterns(machinery)
)

type rules struct {
	file     string   // the active exclusion file, or ""
	reserved []string // real paths that are, or would become, an exclusion file
	base     string   // the folder that the patterns start in, as a prefix of paths from the top
	patterns ignore.Rules
}

func (g *Guard) loadRules() error {
	r := &g.rules
	r.patterns = builtIn()
	r.reserved = []string{filepath.Join(g.repo.Top, ignoreFileName), filepath.Join(g.root, ignoreFileName)}
	candidates := r.reserved
	if g.IgnoreFile != "" {
		candidates = []string{g.IgnoreFile}
	}
	for i, name := range candidates {
		data, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) && g.IgnoreFile == "" {
			continue
		}
		if err == nil {
			data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		if err == nil {
			r.file, err = realPath(name)
		}
		if err != nil {
			return fmt.Errorf("the exclusion file cannot be read: %w", err)
		}
		if i > 0 {
			r.base = g.prefix
		}
		r.reserved, r.patterns = append(r.reserved, r.file), slices.Concat(r.patterns, ignore.Parse(string(data), false))
		break
	}
	return nil
}

// ExclusionFile returns the active exclusion file, and whether it exists. If
// none does, it returns where one would go.
func (g *Guard) ExclusionFile() (string, bool) {
	if g.rules.file == "" {
		return g.rules.reserved[0], false
	}
	return g.rules.file, true
}

// excludes takes a path from the top.
func (r *rules) excludes(path string, isDir bool) bool {
	return path != "." && r.patterns.Match(strings.TrimPrefix(path, r.base), isDir)
}

func (r *rules) whyExcluded(path string, isDir bool) string {
	if builtIn().Match(path, isDir) {
		return "keys, credentials, installed packages and .replit are excluded; to let it be edited, add a line that starts with ! to " + ignoreFileName
	}
	return "the path is excluded by " + r.file + "; change that file if it may be edited"
}

// isSecret goes by the name alone. [Guard.holdsSecret] knows of links too.
func isSecret(path string) bool { return secret.Path(path) }

// isGitFolder knows the spellings that Windows and macOS take for ".git".
func isGitFolder(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if r >= 0x200C && r <= 0x200F || r >= 0x202A && r <= 0x202E || r >= 0x206A && r <= 0x206F || r == 0xFEFF {
			return -1
		}
		return r
	}, strings.TrimRight(name, ". "))
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

func inGitFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Clean(filepath.ToSlash(name)), "/"), isGitFolder)
}

func inSystemFolder(real string) bool {
	folders := []string{"/etc", "/private/etc", "/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/lib", "/lib64", "/boot", "/proc", "/sys", "/System"}
	if windows := os.Getenv("SystemRoot"); filepath.Separator == '\\' {
		folders, real = []string{strings.ToLower(windows)}, strings.ToLower(real)
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, inside := within(folder, real)
		return inside
	})
}

// within returns the slash-separated path of name from folder, if it is inside. Both are clean.
func within(folder, name string) (string, bool) {
	if name == folder {
		return ".", true
	}
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
	return filepath.ToSlash(rest), ok
}
