package plan_test

import (
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func checkComments(t *testing.T, want string, comments ...string) {
	for _, comment := range comments {
		_, verdict := fit(t, tree{"f": "start()\nwork()\nend()\n"}, plan.Options{},
			write("start()\n  "+comment+"\nend()\n"))
		if got := codes(verdict); got != want {
			t.Errorf("%s: got %q, want %q", comment, got, want)
		}
	}
}

func TestPlaceholdersAreCaught(t *testing.T) {
	checkComments(t, "placeholder",
		"// ... rest of the file unchanged", "// ... existing code ...", "// ...existing code...", "// ...", "// …",
		"// Rest of the code remains the same", "// (rest of the function unchanged)", "// ... (previous code)",
		"// ... keep existing code (imports and state)", "// Other methods remain unchanged", "// same as before",
		"// implementation omitted for brevity", "// [rest of the implementation]", "// Your existing code here",
		"// ... other imports", "// Everything else stays the same", "// Previous code remains unchanged...",
		"// The rest of the file is unchanged.", "// ... (no changes)", "// Keep the rest of the file as is",
		"// First note.\n// ... existing code ...",
		"# ... rest of the code ...", "# Rest of the class remains the same", "# existing code", "#... (unchanged)",
		"/* ... existing styles ... */", "/* rest of the file */", "/** ... existing methods ... */",
		"{/* ... rest of the component ... */}",
		"<!-- ... existing content ... -->", "<!-- Rest of the HTML remains unchanged -->",
		"-- ... rest of the query ...", "; ... existing code ...", "% ... rest of the document ...",
		"(* ... existing code ... *)",
		"{- ... existing code ... -}", "{# ... existing template ... #}", "{{/* ... existing template ... */}}",
		"<%# ... existing code ... %>",
		"' ... existing code ...", "REM ... rest of the script", ":: ... rest of the script",
		"! ... existing code ...", `"""... rest of the module ..."""`,
		"... rest of the file ...", "[... existing code ...]",
		"func run() { /* ... existing code ... */ }", "pass  # ... rest of the function",
		"<div><!-- ... existing content ... --></div>",
	)
}

func TestRealCommentsPass(t *testing.T) {
	checkComments(t, "",
		"// Skip the rest of the line.", "// The remaining bytes are padding.", "// Wait for the other goroutine...",
		"# Leave existing files alone.", "// Returns s unchanged if it is valid.", "// Loading...", "...", "...rest,",
		"f(args...)",
		`print("// ... existing code ...")`, "x := 1 // The previous value...",
		"// For example:\n//\t... rest of the program ...",
		"// a\n// ...\n// z",
	)
}

func TestPlaceholderNeedsLostCode(t *testing.T) {
	const comment = "// ... existing code ...\n"
	check(t, plan.Options{}, []rule{
		{"in a replacement", "a\nb\n", do{onLines("a\nb\n", "a\n"+comment)}, "", "placeholder"},
		{"in a hunk", "a\n", do{patch(change.Hunk{Old: "a\n", New: comment})}, "", "placeholder"},
		{"one of two equal lines goes", "a\na\n", do{write("a\n" + comment)}, "", "placeholder"},
		{"a line that the comment spells goes", "a\ncode\n", do{write("a\n" + comment)}, "", "placeholder"},
		{"nothing goes", "a\n", do{write("a\n" + comment)}, "a\n" + comment, ""},
		{"it was there", comment + "a\n", do{write(comment + "b\n")}, comment + "b\n", ""},
		{"appended", "a\n", do{appendTo(comment)}, "a\n" + comment, ""},
	})
	check(t, plan.Options{AllowPlaceholder: true}, []rule{{"allowed", "b()\n", do{write(comment)}, comment, ""}})
}
