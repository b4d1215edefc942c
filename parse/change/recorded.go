package change

import "time"

// Provenance says which call or message an event came from. A field is zero where
// the input does not say. It is no part of a change's [ID].
type Provenance struct {
	CallID  string    // of the tool call
	Time    time.Time // of the call or message, in UTC
	Model   string
	Session string // the agent's own id for the conversation
}

// A Moment says how a [FileText] relates to its call.
type Moment string

// The moments.
const (
	BeforeEdit Moment = "before" // the call's changes were made to this text
	AfterEdit  Moment = "after"  // the call's changes left this text
	WhenRead   Moment = "read"   // the call read the whole file, and changed nothing
)

// A FileText is the whole text of a file, as a transcript recorded it. It is not
// part of the IR, and a reader gives it only when asked to.
type FileText struct {
	// Path is absolute, with forward slashes. It is relative only if the transcript
	// records neither an absolute path nor a working folder.
	Path   string
	Moment Moment
	Text   string
	// Missing says that there was no such file: the call created or deleted it.
	Missing bool
	// Normalized says that the tool records CRLF as LF, so the file may have had either.
	// The text of a read may also have lost a byte-order mark.
	Normalized bool
	// FirstLine is set only for an excerpt, which a reader gives along with effects. Text is then some
	// lines from that one on, perhaps with other indentation, and TotalLines is the file's, or 0.
	FirstLine, TotalLines int
}
