package change

// An EffectKind says what is known of an [Effect].
type EffectKind string

// The kinds of effect.
const (
	Written      EffectKind = "written"       // Text became the whole file
	Moved        EffectKind = "moved"         // the file went to To
	Rewritten    EffectKind = "rewritten"     // the file got a text that is not recorded
	Removed      EffectKind = "removed"       // it was deleted, or its changes were thrown away
	MaybeChanged EffectKind = "maybe_changed" // as by a formatter
	Unanswered   EffectKind = "unanswered"    // an edit of it has no result
	Lost         EffectKind = "lost"          // an edit of it was made, but its record is damaged
)

// An Effect is what a transcript's call did to files, other than by a [Change]. Like
// a [FileText] it is not part of the IR, and a reader gives it only when asked to.
type Effect struct {
	Kind EffectKind
	// Path and To are as [FileText.Path] is.
	Path, To string
	// Below says that Path may be a folder, or hold the wildcards * and ?. The effect is then
	// on all the files there whose paths end in Suffix.
	Below  bool
	Suffix string
	Text   string
	// Cause names the command or the call, for a message.
	Cause string
}
