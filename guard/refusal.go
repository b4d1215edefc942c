package guard

import "github.com/inlay/inlay/guard/internal/refusal"

// A Refusal is one rule saying no. It has a Code, which is its [Reason]; a Path,
// unless it is about no one file; a Message; and a [Remedy], if there is one.
type Refusal = refusal.Refusal

// Refusals is a slice of [Refusal], and the error of something that the guard will not do.
type Refusals = refusal.List

// A Reason is a kind of refusal. errors.Is(err, guard.Stale) reports whether err has a refusal of that kind.
type Reason = refusal.Reason

// The reasons.
const (
	UnsafePath Reason = refusal.UnsafePath // the path is outside the root, or in a protected place
	Excluded   Reason = refusal.Excluded   // the path is excluded, or the file is read-only
	Staged     Reason = refusal.Staged     // the file has changes in git's index
	Stale      Reason = refusal.Stale      // something else has changed the file
	TooLarge   Reason = refusal.TooLarge   // the file is larger than [Options.MaxFile]
	NotText    Reason = refusal.NotText    // the path cannot be a file
	Conflict   Reason = refusal.Conflict   // the repository or the session is in no state for this
	Missing    Reason = refusal.Missing    // there is no such session
	Exists     Reason = refusal.Exists     // the folder to export to is there already
)

// A Remedy is a setting by which the user could lift a refusal. It is data, so
// that each program can word it for its own users: the command words it as a flag.
type Remedy = refusal.Remedy

// The remedies.
const (
	AllowStaged   Remedy = refusal.AllowStaged   // set [Policy.AllowStaged]
	RaiseMaxFile  Remedy = refusal.RaiseMaxFile  // raise [Options.MaxFile]
	StripPrefix   Remedy = refusal.StripPrefix   // take the model's own folder off its paths
	MakeWritable  Remedy = refusal.MakeWritable  // take off the file's read-only mark
	AdmitPath     Remedy = refusal.AdmitPath     // take the path off the exclusions
	Force         Remedy = refusal.Force         // undo or redo with force
	NameRoot      Remedy = refusal.NameRoot      // set [Options.Root]
	NameSession   Remedy = refusal.NameSession   // give a session's id
	NameOutFolder Remedy = refusal.NameOutFolder // export to another folder
)
