package apply

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inlay/inlay/guard"
)

// An Attachment is some files of the root, laid out to follow a format's prompt.
type Attachment struct {
	// Text has each file in a code fence under its path. It is "" if there is no file.
	Text  string
	Files int
	// LeftOut tells of the files and folders that are not there, and why.
	LeftOut []guard.Notice
}

// Attach reads the files at and below some paths, to be shown to a model. It leaves
// out those that are secret, excluded, ignored by git, or binary.
func Attach(paths []string, opts Options) (Attachment, error) {
	var files []guard.SharedFile
	var a Attachment
	err := withGuard(&opts, func(g *guard.Guard) (err error) {
		files, a.LeftOut, err = g.Share(paths)
		return err
	})
	if err != nil {
		return Attachment{}, err
	}
	var out strings.Builder
	for _, f := range files {
		text, _, err := transform.String(unicode.BOMOverride(transform.Nop), f.Text)
		if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			notice := guard.Notice{Path: f.Path, Message: "left out, since it is binary, or not in UTF-8"}
			a.LeftOut = append(a.LeftOut, notice)
			continue
		}
		if a.Files == 0 {
			out.WriteString("\nThese are the files, as they are now.\n")
		}
		a.Files++
		writeFenced(&out, f.Path, text)
	}
	a.Text = out.String()
	return a, nil
}

// writeFenced writes a file under its path, in a fence that nothing in it can close.
func writeFenced(out *strings.Builder, path, text string) {
	longest, run := 2, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	// Edits keep a file's line endings, so the model need not see them.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	out.WriteString("\n" + path + "\n" + fence + "\n" + text + fence + "\n")
}
