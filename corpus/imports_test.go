package corpus_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsGoOneWay(t *testing.T) {
	const module = "github.com/inlay/inlay/"
	// The first prefix that fits a package says what it may import.
	rules := [][]string{
		{"parse/change"},
		{"parse/envelope"},
		{"adapters/internal/unwrap", "adapters/internal/jsonscan", "parse"},
		{"parse", "parse"},
		{"adapters", "adapters", "parse"},
		{"apply/internal/diff"},
		{"apply/plan", "apply/plan", "apply/internal/diff", "parse/change", "guard/secret"},
		{"apply", "apply", "adapters", "parse", "guard"},
		{"guard", "guard"},
		{"cmd", "apply", "adapters", "parse", "guard"},
		{"corpus", ""},
	}
	list, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	must(t, err)
	for line := range strings.Lines(string(list)) {
		names := strings.Fields(line)
		rule := slices.IndexFunc(rules, func(r []string) bool { return strings.HasPrefix(names[0], module+r[0]) })
		for _, imported := range names[1:] {
			allows := func(prefix string) bool { return strings.HasPrefix(imported, module+prefix) }
			if allows("") && (rule < 0 || !slices.ContainsFunc(rules[rule][1:], allows)) {
				t.Errorf("%s imports %s", names[0], imported)
			}
		}
	}
}
