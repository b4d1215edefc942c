package pathrules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay/inlay/guard/internal/ignore"
	"github.com/inlay/inlay/guard/internal/worktree"
	"github.com/inlay/inlay/guard/secret"
)

const ignoreFileName = "guarded-edit.ignore"

// toolFiles are patterns for what package managers and hosts install in a project.
const toolFiles = "node_modules/ .venv/ venv/ .virtualenv/ .virtualenvs/ .tox/ site-packages/ .replit"

var (
	builtInPatterns = lazyPatterns(secret.Credentials + " " + toolFiles)
	toolPatterns    = lazyPatterns(toolFiles)
)

// lazyPatterns parses a space-separated list of patterns when it is first needed.
func lazyPatterns(list string) func() ignore.Rules {
	return sync.OnceValue(func() ignore.Rules {
		return ignore.Parse(strings.ReplaceAll(list, " ", "\n"), true)
	})
}

// exclusions are the built-in patterns, followed by those of the exclusion file.
type exclusions struct {
	patterns ignore.Rules
	file     string   // the absolute path of the exclusion file, or "" if there is none
	reserved []string // absolute paths that are, or would become, an exclusion file
	base     string   // the folder that the patterns are relative to: "" or the root's prefix
}

func loadExclusions(tree *worktree.Tree, named string) (exclusions, error) {
	atTop := filepath.Join(tree.Repo.Top, ignoreFileName)
	inRoot := filepath.Join(tree.Root, ignoreFileName)
	e := exclusions{patterns: builtInPatterns(), reserved: []string{atTop, inRoot}}

	err := e.addFile(cmp.Or(named, atTop), "")
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		err = e.addFile(inRoot, tree.Prefix)
		if errors.Is(err, fs.ErrNotExist) {
			return e, nil
		}
	}
	if err != nil {
		return e, fmt.Errorf("the exclusion file cannot be read: %w", err)
	}
	return e, nil
}

// addFile reads the exclusion file, which may have a byte order mark or be UTF-16.
func (e *exclusions) addFile(name, base string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}
	e.file, err = worktree.RealPath(name)
	if err != nil {
		return err
	}
	e.base = base
	e.reserved = append(e.reserved, e.file)
	e.patterns = slices.Concat(e.patterns, ignore.Parse(string(data), false))
	return nil
}

func (e *exclusions) match(path string, isDir bool) bool {
	return path != "." && e.patterns.Match(strings.TrimPrefix(path, e.base), isDir)
}

func (e *exclusions) isReserved(abs string) bool {
	return slices.ContainsFunc(e.reserved, func(reserved string) bool { return strings.EqualFold(reserved, abs) })
}

// explain says why a path is excluded.
func (e *exclusions) explain(path string, isDir bool) string {
	if builtInPatterns().Match(path, isDir) {
		return "keys, credentials, installed packages and .replit are excluded; leave this file out"
	}
	return "the path is excluded by " + e.file + "; leave this file out"
}

// ExclusionFile returns the exclusion file, and whether it exists. If it does
// not, the path is where one would go.
func (r *Rules) ExclusionFile() (string, bool) {
	if r.exclusions.file == "" {
		return r.exclusions.reserved[0], false
	}
	return r.exclusions.file, true
}

// Excludes reports whether a path is excluded, or is an exclusion file.
func (r *Rules) Excludes(path string, isDir bool) bool {
	return r.exclusions.match(path, isDir) || slices.Contains(r.exclusions.reserved, r.tree.Abs(path))
}
