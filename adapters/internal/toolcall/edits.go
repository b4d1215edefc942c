package toolcall

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters/internal/applypatch"
	"github.com/inlay/inlay/adapters/internal/searchreplace"
	"github.com/inlay/inlay/parse/change"
)

// These are the readers that the table names. Each gets arguments that fit its tool.

func (r *reading) write(v values) {
	if why := CheckLineCount(v[Content].text, r.given.text("line_count")); why != nil && !r.Recorded {
		r.fail("%v", why)
	}
	mode := strings.ToLower(v[Action].text)
	modeAppends := mode == "append" || mode == "a"
	appends := modeAppends || v[Append].isTrue()
	disagree := v[Action].isGiven() && v[Append].isGiven() && modeAppends != v[Append].isTrue()
	switch {
	case disagree || appends && v[Overwrite].isTrue():
		r.fail("it asks both to append and to overwrite")
	case appends:
		r.appendLines(v)
	default:
		r.writeFile(v[Path].text, v[Content].text, !v[Overwrite].isFalse())
	}
}

func (r *reading) create(v values) { r.writeFile(v[Path].text, v[Content].text, v[Overwrite].isTrue()) }

func (r *reading) writeFile(path, content string, overwrites bool) {
	exclusive := !overwrites && !r.Recorded
	// The tools named Write store their text as it is. Those that go through an editor keep a file's line endings.
	verbatim := r.Recorded && r.folded == "write"
	r.add(change.Change{
		Op: change.Write, Path: path, Content: content, Create: true, Exclusive: exclusive, Verbatim: verbatim,
	})
}

func (r *reading) delete(v values) { r.add(change.Change{Op: change.Delete, Path: v[Path].text}) }

func (r *reading) move(v values) {
	if v[Target].text == "" {
		r.fail("%s is empty", v[Target].key)
	}
	r.add(change.Change{Op: change.Rename, Path: v[Path].text, To: v[Target].text})
}

func (r *reading) replace(v values) {
	edit := change.Change{Op: change.Replace, Path: v[Path].text, Old: v[Old].text, New: v[New].text}
	count := v[Count]
	switch {
	case count.isGiven() && count.number < 1:
		r.fail("%s is less than 1", count.key)
	case count.number > 1 && edit.Old == "":
		r.fail("%s is empty", v[Old].key)
	case count.number > 1:
		edit.Count = count.number
	case v[All].isTrue() && !count.isGiven():
		edit.Place = change.Every
	}
	if edit.Old == "" {
		r.writeFile(edit.Path, edit.New, false)
		return
	}
	if r.Matched != "" && r.Matched != edit.Old && utf8.ValidString(edit.New) {
		edit.Old = r.Matched
		edit.New = curlQuotesLike(r.Matched, edit.New)
	}
	edit.TakesNewline = r.deletesNewline(edit)
	r.add(edit)
}

// deletesNewline reports whether a recorded edit is Claude Code's, which deletes the newline after deleted text.
func (r *reading) deletesNewline(edit change.Change) bool {
	isClaudeCode := r.Name == "Edit" || r.Name == "MultiEdit"
	deletesPartOfLine := edit.New == "" && !strings.HasSuffix(edit.Old, "\n")
	return r.Recorded && isClaudeCode && deletesPartOfLine
}

// replaceExisting is replace for a tool that creates no file.
func (r *reading) replaceExisting(v values) {
	if v[Old].text == "" {
		r.fail("%s is empty", v[Old].key)
	}
	r.replace(v)
}

func (r *reading) replaceEach(v values) {
	if len(v[Edits].items) == 0 {
		r.fail("its list of edits is empty")
	}
	for _, item := range v[Edits].items {
		if item[Path].text == "" {
			item[Path] = v[Path]
		}
		r.replace(item)
	}
}

func (r *reading) blocks(v values) {
	r.addAll(searchreplace.Blocks(v[Diff].text, v[Path].text, r.Recorded))
}

func (r *reading) insertAfter(v values)  { r.insert(v, v[Line].number+1) }
func (r *reading) insertBefore(v values) { r.insert(v, v[Line].number) }

func (r *reading) insertBeforeOrAtEnd(v values) {
	if v[Line].number == 0 {
		r.appendLines(v)
		return
	}
	r.insertBefore(v)
}

func (r *reading) insert(v values, before int) {
	if before < 1 {
		r.fail("%s is not a line number", v[Line].key)
	}
	r.add(change.Change{Op: change.Insert, Path: v[Path].text, Start: before, Content: v[Content].text})
}

func (r *reading) appendLines(v values) {
	r.add(change.Change{Op: change.Append, Path: v[Path].text, Content: v[Content].text, Create: true})
}

func (r *reading) patch(v values) {
	r.addAll(applypatch.Text(v[Diff].text, v[Folder].text, r.Recorded))
}

var operationMarkers = map[string]string{
	"create_file": applypatch.AddFile, "update_file": applypatch.UpdateFile, "delete_file": applypatch.DeleteFile,
}

// operation reads a Responses operation as a patch of one file.
func (r *reading) operation(v values) {
	operation := v[Operation].items[0]
	r.path = operation[Path].text
	marker := operationMarkers[strings.ToLower(operation[Action].text)]
	if strings.Contains(r.path, "\n") {
		r.fail("its path holds a newline")
	}
	if marker != applypatch.DeleteFile && !operation[Diff].isGiven() {
		r.fail("it has no diff")
	}
	r.addAll(applypatch.Operation(marker, r.path, operation[Diff].text, r.Recorded))
}
