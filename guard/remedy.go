package guard

// A Remedy is a setting by which the user could lift a refusal. It is data, so
// that each program can word it for its own users: the command words it as a flag.
type Remedy string

// The remedies.
const (
	AllowStaged   Remedy = "allow_staged"    // set [Policy.AllowStaged]
	RaiseMaxFile  Remedy = "raise_max_block" // raise [Options.MaxFile]
	StripPrefix   Remedy = "strip_prefix"    // take the model's own folder off its paths
	Force         Remedy = "force"           // undo or redo with force
	NameRoot      Remedy = "name_root"       // set [Options.Root]
	NameSession   Remedy = "name_session"    // give a session's id
	NameOutFolder Remedy = "name_out_folder" // export to another folder
)
