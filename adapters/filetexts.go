package adapters

import (
	"strings"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters/internal/toolcall"
	"github.com/inlay/inlay/parse/change"
)

// reportTexts hands on those of e's recorded texts that are of one moment.
func (in *input) reportTexts(e *queuedEvent, moment change.Moment) {
	for _, text := range e.FileTexts {
		if text.Moment != moment || text.FirstLine > 0 && !in.opts.Effects {
			continue
		}
		if text.Path == "" {
			text.Path = in.editedPath(e)
		}
		if text.Path == "" {
			continue
		}
		text.Path = in.folders.absolute(text.Path)
		if moment == change.WhenRead && strings.Contains(text.Text, "\uFFFD") {
			continue // the tool shows this for bytes that are not UTF-8
		}
		// Half of a surrogate pair shows that the log has lost some of the text.
		if utf8.ValidString(text.Path) && utf8.ValidString(text.Text) {
			in.out.FileText(e.Pos, text)
		}
	}
}

// editedPath returns the file of the first change that e asks for, or "".
func (in *input) editedPath(e *queuedEvent) string {
	if e.Call == nil {
		return ""
	}
	changes := toolcall.Decode(e.toolCall(), in.out.Limits).Changes
	if len(changes) == 0 {
		return ""
	}
	return changes[0].Path
}
