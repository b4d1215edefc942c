package apply_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse/change"
)

// save writes the file f, late enough for the file system's clock to have ticked.
func save(t *testing.T, root, text string) {
	t.Helper()
	time.Sleep(25 * time.Millisecond)
	must(t, holding(text).Write(root))
}

func send(t *testing.T, w io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	must(t, err)
}

const wholeFile = "<proposed_file_replace file_path=\"f\">\nwhole\n</proposed_file_replace>\n"

func TestSaveDuringTheReplyIsStale(t *testing.T) {
	const before, saved = "a\nx\nb\nx\n", "a\nx\nmine\nx\nb\nx\n"
	for name, reply := range map[string]string{
		"write":  wholeFile,
		"insert": "<proposed_file_insert file_path=\"f\" line_number=\"3\">\nnew\n</proposed_file_insert>\n",
		"delete": "<dyad-delete path=\"f\"></dyad-delete>\n",
		"hunk":   "```diff\n--- a/f\n+++ b/f\n@@ -4 +4 @@\n-x\n+y\n```\n",
		"delete_lines": `{"action":"change_file","properties":[{"name":"filePath","value":"f"},` +
			`{"name":"operation","value":"delete_lines"},{"name":"startLine","value":3},{"name":"endLine","value":3}]}` + "\n",
	} {
		for when, parts := range map[string][2]string{
			"before its block": {"Here.\n", reply},
			"after it":         {reply, "Done.\n"},
		} {
			t.Run(name+" "+when, func(t *testing.T) {
				t.Parallel()
				opts := apply.Options{Root: repository(t, holding(before)), KeepRefused: true}
				w := apply.NewWriter(t.Context(), opts)
				send(t, w, parts[0])
				save(t, opts.Root, saved)
				send(t, w, parts[1])
				_ = w.Close()
				wantStatus(t, w.Report(), apply.Refused, change.Stale)
				must(t, holding(saved).Expect(opts.Root))

				for report := range apply.Retry(t.Context(), opts) {
					wantStatus(t, report, apply.Applied, "")
				}
			})
		}
	}
}

func TestSaveOfTheSameTextIsNotStale(t *testing.T) {
	root := repository(t, holding("a\n"))
	w := apply.NewWriter(t.Context(), apply.Options{Root: root})
	send(t, w, wholeFile+"Done.\n")
	save(t, root, "a\n")
	must(t, w.Close())
	must(t, holding("whole\n").Expect(root))
}

func TestSaveBetweenTurnsIsNotStale(t *testing.T) {
	opts := apply.Options{Root: repository(t, holding("a\n"))}
	opts.Read.Each = true
	w := apply.NewWriter(t.Context(), opts)
	send(t, w, wholeFile+"<proposed_actions summary=\"one\"/>\n")
	save(t, opts.Root, "formatted\n")
	send(t, w, strings.Replace(wholeFile, "whole", "again", 1))
	must(t, w.Close())
	must(t, holding("again\n").Expect(opts.Root))
}

func TestAPathThatLeadsElsewhereByNowIsStale(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a move leaves no timestamp here")
	}
	for name, c := range map[string]struct {
		script, path string
		status       apply.Status
	}{
		"another folder":   {"mv d old; mv e d", "d/f", apply.Refused},
		"another target":   {"ln -sf e/f link", "link", apply.Refused},
		"a file beside it": {"touch d/other", "d/f", apply.Applied},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := repository(t, corpus.Tree{"d/f": corpus.Plain("1\n2\n"), "e/f": corpus.Plain("0\n1\n2\n")})
			must(t, os.Symlink("d/f", filepath.Join(root, "link")))
			w := apply.NewWriter(t.Context(), apply.Options{Root: root})
			time.Sleep(25 * time.Millisecond) // timestamps move once a tick
			must(t, exec.Command("sh", "-c", `cd "$0"; `+c.script, root).Run())
			send(t, w, `<proposed_file_insert file_path="`+c.path+`" line_number="2">x</proposed_file_insert>`)
			_ = w.Close()
			wantStatus(t, w.Report(), c.status, "")
		})
	}
}
