package toolcall

// A Tool is one shape of call that edits files. Several may share a name, as the commands of
// Anthropic's text editor do: a call is read by the first whose arguments it fits.
type Tool struct {
	// Names are compared without case, "_" and "-". The first is the usual one.
	Names       []string
	Description string
	Arguments   []Argument

	// distinctive says that the arguments alone show what is meant, whatever the tool is called.
	// A path with content does not: it may as well be appended or uploaded.
	distinctive bool
	read        func(*reading, values)
}

// An Argument is a named value that a tool takes.
type Argument struct {
	// Names are compared as a tool's are. The first is the usual one.
	Names       []string
	Type        Type
	Meaning     Meaning
	Required    bool
	Description string
	// Values, if set, are the only ones allowed.
	Values []string
	// Members are the arguments of an Object, or of each item of a List.
	Members []Argument
}

// A Type is what an argument's value must be. A value of another type may also come as a
// string that spells it, such as "2" or "true", because a call written as text has only strings.
type Type int

// The types.
const (
	String  Type = iota
	Boolean      // true or false
	Integer      // a whole number
	Object       // an object of Members
	List         // a list of such objects; one object counts as a list of one
	Words        // a list of strings, or one string
)

// String returns the type as a message names it.
func (t Type) String() string {
	return [...]string{"a string", "true or false", "a whole number", "an object", "a list of objects",
		"a list of strings"}[t]
}

// A Meaning is what an argument does, under any of its names.
type Meaning int

// The meanings.
const (
	Fixed     Meaning = iota // nothing, as long as it has one of its Values
	Path                     // the file
	Target                   // where the file moves to
	Content                  // the text to write or add
	Old                      // the text to find
	New                      // the text to put in its place
	All                      // whether every occurrence is meant
	Count                    // how many occurrences there are
	Line                     // a line number
	Edits                    // replacements, in order
	Diff                     // a patch, or search-replace blocks
	Operation                // one file's part of a patch
	Action                   // which of a few things to do
	Append                   // whether the content goes after the file's text
	Overwrite                // whether a file that exists may be replaced
	DryRun                   // whether only a preview is wanted
	Folder                   // where paths start
	meanings                 // how many there are
)

func (a Argument) optional() Argument {
	a.Required = false
	return a
}

// spelled returns a with other names in front of its own.
func (a Argument) spelled(names ...string) Argument {
	a.Names = append(names, a.Names...)
	return a
}
