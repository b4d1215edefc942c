package apply

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

// export writes p's files to a new folder, and leaves the root alone.
func (w *workspace) export(p *Plan, folder string) *Report {
	if p.isRefused() {
		return p.report()
	}
	err := w.guard.Export(folder, p.edits())
	if problems := p.problemsIn(err); problems != nil {
		return p.refusedFor(problems...).report()
	}
	if err != nil {
		return p.failed(err)
	}
	report := p.report()
	report.Folder = folder
	return report
}

// outFolders are the names that a batch has given out under [Options.Out]. They
// are in lower case, since the file system may ignore case.
type outFolders map[string]bool

// next returns a folder under out that no other run of the batch has, or "" if out is.
func (taken outFolders) next(out, source string) string {
	if out == "" {
		return ""
	}
	base := folderName(source)
	name := base
	for n := len(taken) + 1; taken[strings.ToLower(name)]; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	taken[strings.ToLower(name)] = true
	return filepath.Join(out, name)
}

// folderName turns a source such as "logs/a.jsonl#req 1" into "a.jsonl-req-1". A
// run's id comes from the input, so only its harmless characters are kept.
func folderName(source string) string {
	const maxBytes = 200
	file, id, _ := strings.Cut(source, "#")
	if file == "-" {
		file = "stdin"
	}
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, filepath.Base(file)+"-"+id)
	name = strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
	name = strings.Trim(name, "-.")
	if name == "" {
		return "run"
	}
	return name
}
