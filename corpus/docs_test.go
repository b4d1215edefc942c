package corpus_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
)

func greeting(words string) corpus.Tree {
	return corpus.Tree{"greet.py": corpus.Plain("def greet():\n    print(\"" + words + "\")\n")}
}

func TestTheManualsExamples(t *testing.T) {
	manual := readText(t, "../docs/formats.md")
	for _, format := range adapters.Formats() {
		t.Run(format.Name, func(t *testing.T) {
			start := regexp.MustCompile("### " + format.Name + "\n\n(`+)\\w+\n((?s).*)").FindStringSubmatch(manual)
			if start == nil {
				t.Fatal("the manual has no example")
			}
			example, _, _ := strings.Cut(start[2], "\n"+start[1]+"\n")
			var opts apply.Options
			opts.Read.Formats, _ = adapters.Select(format.Name)
			expectApplied(t, example+"\n", 1, opts, greeting("hi"), greeting("hello"))
		})
	}
}

func TestThePromptsExamples(t *testing.T) {
	for _, format := range adapters.Formats() {
		t.Run(format.Name, func(t *testing.T) {
			tree := greeting("hi")
			tree["old_name.py"] = corpus.Plain("kept = True\n")
			tree["unused.py"] = corpus.Plain("kept = False\n")
			opts := apply.Options{Tree: tree.FS()}
			opts.Read.Formats, _ = adapters.Select("default", format.Name)
			reply := format.Prompt
			if format.Name == "ir" { // JSON Lines cannot have prose around them
				reply = strings.Join(regexp.MustCompile(`(?m)^\{.*\n`).FindAllString(reply, -1), "")
			}
			report, err := apply.Stream(t.Context(), strings.NewReader(reply), opts)
			must(t, err)
			greets := strings.Contains(report.Diff, "+    print(\"hello, world\")\n")
			addsNotes := strings.Contains(report.Diff, "+# Notes\n")
			renames := strings.Contains(report.Diff, "rename to new_name.py\n")
			deletes := strings.Contains(report.Diff, "-kept = False\n")
			if len(report.Files) != 4 || !greets || !addsNotes || !renames || !deletes {
				t.Errorf("the prompt's examples give:\n%s", report.Diff)
			}
		})
	}
}
