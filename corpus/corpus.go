// Package corpus holds readable cases that are at once tests, fuzz seeds and
// examples, and generators of replies. The product never imports it.
//
// A case is one file below cases/. Any file will do as a reply, for the checks
// that hold for every input. One named *.txtar also says what must happen:
//
//	A line of prose, if the name is not enough.
//	status: refused
//	problem: ambiguous
//	note: tolerant
//	flags: --unique --allow=repeat
//	times: 2
//	-- reply --
//	the input; {ROOT} stands for the root's absolute path
//	-- before/greet.py --
//	a file of the tree before
//	-- after/greet.py --
//	a file that differs afterwards
//
// Only status and the reply are needed; times applies the reply more than once. A
// section's name may be followed by marks in brackets: (no-newline) drops the last
// newline, (quoted) makes each line a Go string, (755) is a mode, (link) makes a
// symlink to the text, and (gone) says that the file is deleted.
package corpus

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed all:cases
var files embed.FS

// A Case is a reply, a tree, and what the one makes of the other.
type Case struct {
	Name          string
	Reply         string
	Before, After Tree
	// Status is "" for a bare reply, of which nothing in particular is expected.
	Status, Problem, Note string
	Flags                 []string
	Times                 int
}

// Cases returns every case, by name.
func Cases() (cases []Case, err error) {
	err = fs.WalkDir(files, "cases", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := files.ReadFile(name)
		c := Case{Reply: string(data), Before: Tree{}, Times: 1}
		if err == nil && path.Ext(name) == ".txtar" {
			err = c.read(txtar.Parse(data))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		c.Name = strings.TrimSuffix(strings.TrimPrefix(name, "cases/"), ".txtar")
		cases = append(cases, c)
		return nil
	})
	return cases, err
}

func (c *Case) read(archive *txtar.Archive) error {
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch key {
		case "status":
			c.Status = value
		case "problem":
			c.Problem = value
		case "note":
			c.Note = value
		case "flags":
			c.Flags = strings.Fields(value)
		case "times":
			times, err := strconv.Atoi(value)
			if err != nil {
				return err
			}
			c.Times = times
		}
	}
	if c.Status == "" {
		return errors.New(`it has no line such as "status: applied"; ` +
			"add one, or save the bare reply under a name without .txtar")
	}
	changed := Tree{}
	for _, section := range archive.Files {
		name, f, err := readSection(section)
		if err != nil {
			return fmt.Errorf("%s: %w", section.Name, err)
		}
		side, name, _ := strings.Cut(name, "/")
		switch side {
		case "reply":
			c.Reply = f.Text
		case "before":
			c.Before[name] = f
		case "after":
			changed[name] = f
		default:
			return fmt.Errorf("the section %q is not reply, before/PATH or after/PATH", section.Name)
		}
	}
	c.After = maps.Clone(c.Before)
	maps.Copy(c.After, changed)
	maps.DeleteFunc(c.After, func(_ string, f File) bool { return f == File{} })
	return nil
}

// readSection returns a section's name without its marks, and the file that it describes.
func readSection(section txtar.File) (string, File, error) {
	name, marks, _ := strings.Cut(section.Name, " (")
	f := Plain(string(section.Data))
	for mark := range strings.FieldsSeq(marks) {
		mark = strings.Trim(mark, "()")
		switch mark {
		case "gone":
			return name, File{}, nil
		case "link":
			f = File{fs.ModeSymlink, strings.TrimSuffix(f.Text, "\n")}
		case "no-newline":
			f.Text = strings.TrimSuffix(f.Text, "\n")
		case "quoted":
			var text strings.Builder
			for line := range strings.Lines(f.Text) {
				piece, err := strconv.Unquote(strings.TrimSpace(line))
				if err != nil {
					return name, f, fmt.Errorf("%s is not a Go string", strings.TrimSpace(line))
				}
				text.WriteString(piece)
			}
			f.Text = text.String()
		default:
			mode, err := strconv.ParseUint(mark, 8, 9)
			if err != nil {
				return name, f, fmt.Errorf("there is no mark (%s)", mark)
			}
			f.Mode = fs.FileMode(mode)
		}
	}
	return name, f, nil
}
