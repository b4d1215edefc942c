package adapters_test

import (
	"fmt"
	"strings"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// readFileBlock reads a line "BEGIN FILE path", the file's text, and a line "END FILE".
func readFileBlock(c *parse.Cursor) {
	pos := c.Pos()
	header := string(c.Line(0))
	path := strings.TrimSpace(strings.TrimPrefix(header, "BEGIN FILE "))
	for at := len(header); ; {
		line := string(c.Line(at)) // waits until the line has arrived
		if line == "" {
			c.CutOff(pos, path, "a file, before END FILE")
			return
		}
		if strings.TrimSpace(line) == "END FILE" {
			c.Emit(pos, change.Change{Op: change.Write, Path: path, Content: c.Text(len(header), at), Create: true})
			c.Skip(at + len(line))
			return
		}
		at += len(line)
	}
}

// A format of your own is its openers and a function that reads one block.
func Example_customFormat() {
	format := parse.Format{
		Name:      "begin-file",
		Openers:   []parse.Opener{{Text: "BEGIN FILE ", LineStart: true}},
		NewReader: func() parse.BlockReader { return readFileBlock },
	}
	reply := `Here are the files.
BEGIN FILE a.txt
hello
END FILE
BEGIN FILE b.txt
this one is cut o`

	opts := adapters.Options{Formats: []parse.Format{format}}
	for e := range adapters.Read("reply", strings.NewReader(reply), opts) {
		switch {
		case e.Change != nil:
			fmt.Printf("line %d: %s %s %q\n", e.Line, e.Change.Op, e.Change.Path, e.Change.Content)
		case e.Problem != nil:
			fmt.Printf("line %d: %s %s\n", e.Line, e.Problem.Code, e.Problem.Path)
		}
	}
	// Output:
	// line 2: write a.txt "hello\n"
	// line 5: truncated b.txt
}
