package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
)

// TestMain puts the test binary on the PATH as inlay-mcp.
func TestMain(m *testing.M) {
	corpus.Isolate()
	testscript.Main(m, map[string]func(){"inlay-mcp": main})
}

// A client talks to the real program, whose root is the folder "app" of a repository.
type client struct {
	*testing.T
	session *mcp.ClientSession
	top     string
}

func (c client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func connect(t *testing.T, tree corpus.Tree) client {
	c := client{T: t, top: t.TempDir()}
	c.must(tree.Write(c.top))
	c.must(exec.Command("git", "init", "-q", c.top).Run())
	transport := &mcp.CommandTransport{Command: exec.Command("inlay-mcp", "-C", filepath.Join(c.top, "app"))}
	var err error
	c.session, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	c.must(err)
	t.Cleanup(func() { _ = c.session.Close() })
	return c
}

// call wants an answer that holds the text, and is a tool error or not.
func (c client) call(isError bool, want, tool string, args ...string) string {
	c.Helper()
	arguments := map[string]string{}
	for i := 0; i < len(args); i += 2 {
		arguments[args[i]] = args[i+1]
	}
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	c.must(err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != isError || !strings.Contains(text, want) {
		c.Fatalf("%s %q: the error flag is %v, and the text:\n%s", tool, args, result.IsError, text)
	}
	return text
}

func TestEditsLandAndAreUndone(t *testing.T) {
	before := corpus.Tree{"app/f": corpus.Plain("a\nb\nb\n")}
	c := connect(t, before)
	c.call(true, "ambiguous", "edit", "file_path", "f", "old_string", "b", "new_string", "B")
	c.call(true, "No edit was found", "apply", "reply", "Done!")
	c.call(true, "mode", "write", "file_path", "f", "content", "x", "mode", "append")
	c.must(before.Expect(c.top))

	c.call(false, "modified f (+1 -1)", "edit", "file_path", "f", "old_string", "a", "new_string", "A")
	c.call(false, "created g", "write", "file_path", "g", "content", "one\n")
	c.call(false, "modified g", "apply", "reply", "g\n<<<<<<< SEARCH\none\n=======\ntwo\n>>>>>>> REPLACE\n")
	c.call(false, "+++ b/g\n@@ -1 +1 @@\n-one\n+two\n", "show")
	c.must(corpus.Tree{"app/f": corpus.Plain("A\nb\nb\n"), "app/g": corpus.Plain("two\n")}.Expect(c.top))
	for range 3 {
		c.call(false, "undid", "undo")
	}
	c.must(before.Expect(c.top))
	c.call(true, "nothing to undo here; a call that changes files", "undo")
	c.call(true, `no session "zz" here; a call that changes files`, "show", "session", "zz")
}

func TestToolsKeepToTheRootAndShowNoSecret(t *testing.T) {
	c := connect(t, corpus.Tree{"app/.env": corpus.Plain("KEY=hunter22\nA=1\n")})
	c.call(true, "unsafe_path", "write", "file_path", "../beside", "content", "x")
	c.call(false, "modified .env", "edit", "file_path", ".env", "old_string", "A=1", "new_string", "A=2")
	if text := c.call(false, "session", "show"); strings.Contains(text, "hunter22") {
		t.Errorf("show quotes a secret:\n%s", text)
	}

	both := "<proposed_file_replace file_path=\"beside\">private</proposed_file_replace>\n" +
		"<proposed_file_replace file_path=\"app/inside\">public</proposed_file_replace>\n"
	_, err := apply.Stream(t.Context(), strings.NewReader(both), apply.Options{Root: c.top, Message: "both"})
	c.must(err)
	if text := c.call(false, "+public", "show"); strings.Contains(text, "private") {
		t.Errorf("show quotes a file outside the root:\n%s", text)
	}
	c.call(true, "outside the root", "undo")
	_, err = os.Stat(filepath.Join(c.top, "beside"))
	c.must(err)
}

func TestWhatOnlyTheUserCanMendSaysSo(t *testing.T) {
	c := connect(t, corpus.Tree{"app/f": corpus.Plain("a\n")})
	c.must(exec.Command("git", "-C", c.top, "add", ".").Run())
	c.call(true, "Only the user can mend this", "write", "file_path", "f", "content", "b\n")
}
