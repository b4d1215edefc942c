package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters/internal/shell"
)

func last(t *testing.T, parse func(script, folder string) ([]shell.Command, error), script string) shell.Command {
	t.Helper()
	commands, err := parse(script, "")
	if err != nil || len(commands) == 0 {
		t.Fatalf("%q gives %v, %v", script, commands, err)
	}
	return commands[len(commands)-1]
}

func TestTheFolderFollowsCd(t *testing.T) {
	const unknown = "?"
	for script, want := range map[string]string{
		"cd a && x":                         "a",
		"cd a\ncd 'b c'; cd ../d\\ e; x":    "a/d e",
		"cd -- a || exit 1\nx":              "a",
		"(cd a && y); x":                    "",
		"(cd a && x)":                       "a",
		"{ cd a; }; x":                      "a",
		"cd a | y; x":                       "",
		"cd a & x":                          "",
		"cd a && y | x":                     "a",
		"# cd a\necho 'cd b;' cd c; x":      "",
		"cat <<E\ncd a\nE\nx":               "",
		"cd a; cd b; cd -; x":               "a",
		"pushd a; pushd b; popd; x":         "a",
		"bash -lc 'cd a && x'":              "a",
		"sh -c 'cd a'; x":                   "",
		"cd $D; cd /a; x":                   "/a",
		"cd $D; cd a; x":                    unknown,
		"cd ~/a; x":                         unknown,
		"cd a*; x":                          unknown,
		"cd; x":                             unknown,
		"y || cd a; x":                      unknown,
		"if y; then cd a; fi; x":            unknown,
		"if y; then (cd a); fi; x":          "",
		`cd "$(git rev-parse --git-dir)";x`: unknown,
	} {
		folder := last(t, shell.Parse, script).Folder
		if folder.Unknown {
			folder.Path = unknown
		}
		if folder.Path != want {
			t.Errorf("%q runs in %q, want %q", script, folder.Path, want)
		}
	}
}

func TestWordsAreWhatTheProgramGets(t *testing.T) {
	for script, want := range map[string]shell.Word{
		`x 'a'\''b'"\$\n"`:                   {Text: `a'b$\n`},
		`x $'a\n\''`:                         {Text: "a\n'"},
		`x "a$b"`:                            {Text: "a", Expands: true},
		"x \"$(cat <<'E'\n$a\nE\n)\"":        {Text: "$a"},
		"x <<'E'\n$a \\$ \\\nb\nE":           {Text: "$a \\$ \\\nb\n"},
		"x <<'E'\na\r\nE":                    {Text: "a\n"},
		"x <<\\E\n`a`\nE":                    {Text: "`a`\n"},
		"x <<E\n\\$a \\n\nE":                 {Text: "$a \\n\n"},
		"x <<E\n`a`\nE":                      {Text: "\n", Expands: true},
		"x <<-'E'\n\t\ta\n\tE":               {Text: "a\n"},
		"x <<<a":                             {Text: "a\n"},
		shell.Script([]string{"x", "a'$\n"}): {Text: "a'$\n"},
	} {
		c := last(t, shell.Parse, script)
		got := c.Words[len(c.Words)-1]
		if c.Heredoc != nil {
			got = *c.Heredoc
		}
		if got != want {
			t.Errorf("%q gives %#v, want %#v", script, got, want)
		}
	}
}

func TestACommandKnowsItsSurroundings(t *testing.T) {
	c := last(t, shell.Parse, "for i in 1; do a | b >>f 2>g; done")
	if got := fmt.Sprint(c.Redirects); !c.Piped || !c.Conditional || got != "[{>> {f false}} {2> {g false}}]" {
		t.Errorf("got %+v", c)
	}
}

func TestTheStartOfAScriptIsClosed(t *testing.T) {
	for _, script := range []string{"cd a && x <<'E'\nb\n", "(cd a; x <<E\n", "cd a; x \"$(cat <<'E'\n"} {
		if _, err := shell.Parse(script, ""); err == nil && !last(t, shell.Parse, script).CutOff {
			t.Errorf("%q passes for whole", script)
		}
		if c := last(t, shell.ParseStart, script); c.Name() != "x" || c.Folder.Path != "a" {
			t.Errorf("%q gives %+v", script, c)
		}
	}
}

func TestEndlessNestingIsAnError(t *testing.T) {
	if _, err := shell.Parse(strings.Repeat("$( ", 1<<22), ""); err == nil {
		t.Error("no error")
	}
}
