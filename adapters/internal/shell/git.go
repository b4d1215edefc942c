package shell

// GitVerb reads the words after "git", which runs in start. It returns the subcommand,
// its arguments, and the folder that it acts in.
func GitVerb(words []Word, start Folder) (verb string, arguments []Word, folder Folder) {
	folder = start
	for len(words) > 1 && words[0].IsOption() {
		switch option := words[0].Text; option {
		case "-C":
			folder = Folder{Path: folder.Resolve(words[1].Text), Unknown: folder.Unknown || words[1].Expands}
			words = words[2:]
		case "-c":
			words = words[2:]
		default: // as --work-tree may name any folder
			folder.Unknown = folder.Unknown || option != "--no-pager"
			words = words[1:]
		}
	}
	if len(words) == 0 {
		return "", nil, folder
	}
	return words[0].Text, words[1:], folder
}
