package corpus

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

// An Edit is what happens to one file.
type Edit struct {
	Path          string
	To            string // the new path, if the file moves
	Before, After string
	New, Gone     bool // the file is created, or deleted
	// Hunks take Before to After. Each has lines that occur once, and at least one line in common.
	Hunks []Hunk
}

// A Hunk replaces whole lines.
type Hunk struct {
	Line int // where Above starts, in Before
	// Put replaces Cut. Above and Rest are the context before and after.
	Above, Cut, Put, Rest string
}

func (h Hunk) before() string { return h.Above + h.Cut + h.Rest }
func (h Hunk) after() string  { return h.Above + h.Put + h.Rest }

// A Speller writes edits in one format, as a model would.
type Speller struct {
	Format string
	// Moves says that the format can delete and rename.
	Moves bool
	// Whole says that it only writes whole files.
	Whole bool

	open, close string
	file        func(*strings.Builder, Edit)
}

// Spellers returns a Speller for each edit format.
func Spellers() []Speller {
	return []Speller{
		{Format: "replit", file: spellReplit},
		{Format: "change-file", file: spellChangeFile},
		{Format: "search-replace", file: spellSearchReplace},
		{
			Format: "apply-patch", Moves: true, file: spellApplyPatch,
			open: "*** Begin Patch\n", close: "*** End Patch\n",
		},
		{Format: "diff", Moves: true, file: spellDiff},
		{Format: "cline", file: spellCline},
		{
			Format: "bolt", Whole: true, file: spellBolt,
			open: `<boltArtifact id="a" title="Edits">` + "\n", close: "</boltArtifact>\n",
		},
		{Format: "dyad", Moves: true, file: spellDyad},
		{Format: "fenced", Whole: true, file: spellFenced},
	}
}

// Spell returns a reply that makes the edits in the named format.
func Spell(format string, edits []Edit) string {
	var out strings.Builder
	for _, s := range Spellers() {
		if s.Format == format {
			out.WriteString(s.open)
			for _, e := range edits {
				s.file(&out, e)
			}
			out.WriteString(s.close)
		}
	}
	return out.String()
}

func spellReplit(out *strings.Builder, e Edit) {
	path := html.EscapeString(e.Path)
	if e.New {
		fmt.Fprintf(out, "<proposed_file_replace file_path=\"%s\" change_summary=\"Add it\">\n", path)
		fmt.Fprintf(out, "%s</proposed_file_replace>\n", e.After)
	}
	for _, h := range e.Hunks {
		fmt.Fprintf(out, "<proposed_file_replace_substring file_path=\"%s\" change_summary=\"Rework line %d\">\n",
			path, h.Line)
		fmt.Fprintf(out, "<old_str>\n%s</old_str>\n<new_str>\n%s</new_str>\n", h.before(), h.after())
		out.WriteString("</proposed_file_replace_substring>\n\n")
	}
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func spellChangeFile(out *strings.Builder, e Edit) {
	action := func(name string, properties ...string) {
		fmt.Fprintf(out, `{"action":%s,"properties":[%s]}`+"\n", Quote(name), strings.Join(properties, ","))
	}
	property := func(name, value string) string {
		return fmt.Sprintf(`{"name":%s,"value":%s}`, Quote(name), Quote(value))
	}
	if e.New {
		action("create_file", property("filePath", e.Path), property("content", e.After))
	}
	for _, h := range e.Hunks {
		action("change_file", property("filePath", e.Path), property("operation", "replace_text"),
			property("search", h.before()), property("replacement", h.after()))
	}
}

// blocks returns the hunks as SEARCH/REPLACE blocks, with the given markers before those two words.
func blocks(e Edit, search, replace string) string {
	var out strings.Builder
	for _, h := range e.Hunks {
		out.WriteString(search + " SEARCH\n" + h.before() + "=======\n" + h.after() + replace + " REPLACE\n")
	}
	return out.String()
}

func spellSearchReplace(out *strings.Builder, e Edit) {
	if e.New {
		e.Hunks = []Hunk{{Put: e.After}}
	}
	fmt.Fprintf(out, "`%s`\n```\n%s```\n\n", e.Path, blocks(e, "<<<<<<<", ">>>>>>>"))
}

// marked puts mark before each line of text.
func marked(mark, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(mark + line)
	}
	return out.String()
}

func (h Hunk) marked() string {
	return marked(" ", h.Above) + marked("-", h.Cut) + marked("+", h.Put) + marked(" ", h.Rest)
}

func spellApplyPatch(out *strings.Builder, e Edit) {
	switch {
	case e.New:
		out.WriteString("*** Add File: " + e.Path + "\n" + marked("+", e.After))
	case e.Gone:
		out.WriteString("*** Delete File: " + e.Path + "\n")
	case e.To != "":
		out.WriteString("*** Update File: " + e.Path + "\n*** Move to: " + e.To + "\n")
	default:
		out.WriteString("*** Update File: " + e.Path + "\n")
	}
	for _, h := range e.Hunks {
		out.WriteString("@@\n" + h.marked())
	}
}

func lines(text string) int { return strings.Count(text, "\n") }

func spellDiff(out *strings.Builder, e Edit) {
	switch {
	case e.New:
		fmt.Fprintf(out, "--- /dev/null\n+++ b/%s\t\n", e.Path)
		fmt.Fprintf(out, "@@ -0,0 +1,%d @@\n%s", lines(e.After), marked("+", e.After))
	case e.Gone:
		fmt.Fprintf(out, "--- a/%s\t\n+++ /dev/null\n", e.Path)
		fmt.Fprintf(out, "@@ -1,%d +0,0 @@\n%s", lines(e.Before), marked("-", e.Before))
	case e.To != "":
		fmt.Fprintf(out, "diff --git a/%s b/%s\nrename from %[1]s\nrename to %[2]s\n", e.Path, e.To)
		fmt.Fprintf(out, "--- a/%s\t\n+++ b/%s\t\n", e.Path, e.To)
	default:
		fmt.Fprintf(out, "--- a/%s\t\n+++ b/%[1]s\t\n", e.Path)
	}
	shift := 0
	for _, h := range e.Hunks {
		fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n%s", h.Line, lines(h.before()), h.Line+shift, lines(h.after()), h.marked())
		shift += lines(h.Put) - lines(h.Cut)
	}
}

func spellCline(out *strings.Builder, e Edit) {
	if e.New {
		fmt.Fprintf(out, "<write_to_file>\n<path>%s</path>\n<content>\n%s</content>\n</write_to_file>\n", e.Path, e.After)
	} else {
		fmt.Fprintf(out, "<replace_in_file>\n<path>%s</path>\n<diff>\n%s</diff>\n</replace_in_file>\n",
			e.Path, blocks(e, "-------", "+++++++"))
	}
}

func spellBolt(out *strings.Builder, e Edit) {
	fmt.Fprintf(out, "<boltAction type=\"file\" filePath=\"%s\">\n%s</boltAction>\n", html.EscapeString(e.Path), e.After)
}

func spellDyad(out *strings.Builder, e Edit) {
	path := html.EscapeString(e.Path)
	switch {
	case e.New:
		fmt.Fprintf(out, "<dyad-write path=\"%s\">\n%s</dyad-write>\n", path, e.After)
	case e.Gone:
		fmt.Fprintf(out, "<dyad-delete path=\"%s\"></dyad-delete>\n", path)
	default:
		fmt.Fprintf(out, "<dyad-search-replace path=\"%s\">\n%s</dyad-search-replace>\n",
			path, blocks(e, "<<<<<<<", ">>>>>>>"))
	}
	if e.To != "" {
		fmt.Fprintf(out, "<dyad-rename from=\"%s\" to=\"%s\"></dyad-rename>\n", path, html.EscapeString(e.To))
	}
}

func spellFenced(out *strings.Builder, e Edit) {
	fmt.Fprintf(out, "`%s`\n`````\n%s`````\n\n", e.Path, e.After)
}
