package change

// A Remedy is a setting by which the user could lift a problem. It is data, so
// that each program can word it for its own users: the command words it as a
// flag. A message never names one, since messages also go back to the model.
type Remedy string

// The remedies.
const (
	AllowPlaceholder Remedy = "allow_placeholder" // take "... rest unchanged" literally
	AllowSnippet     Remedy = "allow_snippet"     // take a labelled code block as the whole file
	AllowArtifact    Remedy = "allow_artifact"    // write new text that looks damaged as it is
	AllowSyntax      Remedy = "allow_syntax"      // leave a JSON file that does not parse
	AllowRepeat      Remedy = "allow_repeat"      // apply a repeated change or run again
	AllowStaged      Remedy = "allow_staged"      // edit a file that has staged changes
	RaiseMaxBlock    Remedy = "raise_max_block"
	RaiseMaxTotal    Remedy = "raise_max_total"
	RaiseMaxChanges  Remedy = "raise_max_changes"
	RaiseMaxDepth    Remedy = "raise_max_depth"
	RaiseOutputLimit Remedy = "raise_output_limit" // let the model write more tokens
	MakeWritable     Remedy = "make_writable"      // take off the file's read-only mark
	DropStrict       Remedy = "drop_strict"        // accept repairs and tolerant matches
	ByteExact        Remedy = "byte_exact"         // take line endings as written
	DropEach         Remedy = "drop_each"          // do not make every turn a run
	NameInput        Remedy = "name_input"         // say what kind of stream or transcript it is
	ChooseTurns      Remedy = "choose_turns"       // say which turns to apply
	StripPrefix      Remedy = "strip_prefix"       // say which folder the model's paths start with
	NameRoot         Remedy = "name_root"          // say which folder the paths are relative to
)
