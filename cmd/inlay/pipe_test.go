//go:build unix

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/inlay/inlay/corpus"
)

var (
	treeBefore = corpus.Tree{"f": corpus.Plain("a\nb\n")}
	treeAfter  = corpus.Tree{"f": corpus.Plain("a\né😀\n")}
	fits       = "Here:\n" + swap("b", "é😀")
)

// piped starts inlay between two real pipes.
func piped(t *testing.T, root string, args ...string) (*exec.Cmd, io.WriteCloser, io.ReadCloser) {
	t.Helper()
	cmd := inlayIn(t, root, args...)
	in, err := cmd.StdinPipe()
	noError(t, err)
	out, err := cmd.StdoutPipe()
	noError(t, err)
	noError(t, cmd.Start())
	return cmd, in, out
}

func send(t *testing.T, w io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	noError(t, err)
}

func receive(t *testing.T, r io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(r, got); err != nil || string(got) != want {
		t.Fatalf("got %q (%v), want %q", got, err, want)
	}
}

func TestTeeCopiesEachByteBeforeTheNext(t *testing.T) {
	t.Parallel()
	stream, end := corpus.Providers()[0].Frame(fits, 50)
	for _, input := range []string{fits, "\ufeff" + strings.ReplaceAll(fits, "\n", "\r\n"), stream + end} {
		root := rootWith(t, treeBefore)
		cmd, in, out := piped(t, root, "apply", "--tee")
		for i := range len(input) {
			send(t, in, input[i:i+1])
			receive(t, out, input[i:i+1])
		}
		noError(t, treeBefore.Expect(root))
		noError(t, in.Close())
		wantExit(t, cmd, exitOK)
		noError(t, treeAfter.Expect(root))
	}
}

func TestClosedTeeReaderDoesNotStopTheRun(t *testing.T) {
	t.Parallel()
	root := rootWith(t, treeBefore)
	cmd, in, out := piped(t, root, "apply", "--tee")
	noError(t, out.Close())
	send(t, in, strings.Repeat("prose\n", 100_000)+fits)
	noError(t, in.Close())
	wantExit(t, cmd, exitOK)
	noError(t, treeAfter.Expect(root))
}

func TestFailFastLeavesAnOpenStream(t *testing.T) {
	t.Parallel()
	root := rootWith(t, treeBefore)
	for _, args := range [][]string{{"apply", "--fail-fast"}, {"apply", "--fail-fast", "--tee", "/dev/stdin"}} {
		cmd, in, _ := piped(t, root, args...)
		send(t, in, fits+swap("nowhere", "x"))
		wantExit(t, cmd, exitRefused)
		noError(t, treeBefore.Expect(root))
	}
}

func TestInterruptChangesNothing(t *testing.T) {
	t.Parallel()
	root := rootWith(t, treeBefore)
	cmd, in, out := piped(t, root, "apply", "--tee")
	send(t, in, fits)
	receive(t, out, fits)
	noError(t, cmd.Process.Signal(os.Interrupt))
	wantExit(t, cmd, exitInterrupted)
	noError(t, treeBefore.Expect(root))
}

func TestEachAppliesTurnsOfAnOpenStream(t *testing.T) {
	t.Parallel()
	root := rootWith(t, treeBefore)
	cmd, in, out := piped(t, root, "apply", "--each", "--json")
	reports := bufio.NewScanner(out)
	for _, turn := range []struct{ old, status string }{{"nowhere", "refused"}, {"b", "applied"}} {
		send(t, in, swap(turn.old, "é😀")+`<proposed_actions summary="One turn"/>`)
		if !reports.Scan() || !strings.Contains(reports.Text(), `"status":"`+turn.status) {
			t.Fatalf("got %s, want %s", reports.Text(), turn.status)
		}
	}
	noError(t, treeAfter.Expect(root))
	noError(t, in.Close())
	wantExit(t, cmd, exitRefused)
}

func TestParsePrintsAChangeWhenItCloses(t *testing.T) {
	t.Parallel()
	cmd, in, out := piped(t, t.TempDir(), "parse")
	send(t, in, strings.TrimSpace(fits))
	receive(t, out, `{"type":"change"`)
	noError(t, in.Close())
	wantExit(t, cmd, exitOK)
}

func TestProviderStreamsOverHTTP(t *testing.T) {
	t.Parallel()
	for _, provider := range corpus.Providers() {
		for _, cut := range []bool{false, true} {
			stream, end := provider.Frame(fits, 5)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				for line := range strings.Lines(stream) {
					_, _ = io.WriteString(w, line)
					_ = http.NewResponseController(w).Flush()
				}
				if cut {
					panic(http.ErrAbortHandler)
				}
				_, _ = io.WriteString(w, end)
			}))
			response, err := server.Client().Get(server.URL)
			noError(t, err)
			root := rootWith(t, treeBefore)
			cmd, in, out := piped(t, root, "apply", "--tee=text", "--feedback")
			if _, err = io.Copy(in, response.Body); (err != nil) != cut {
				t.Fatalf("%s: the connection ended with %v", provider.Name, err)
			}
			noError(t, in.Close())
			noError(t, response.Body.Close())
			server.Close()
			receive(t, out, fits)
			code, want := exitOK, treeAfter
			// A dropped connection is nothing that the model could mend, so there is no feedback.
			if rest, _ := io.ReadAll(out); len(rest) > 0 {
				t.Errorf("%s: after the text came %q", provider.Name, rest)
			}
			if cut {
				code, want = exitRefused, treeBefore
			}
			wantExit(t, cmd, code)
			noError(t, want.Expect(root))
		}
	}
}

// An endless input can only end if its limit stops the reading.
func TestLimitsEndAnEndlessInput(t *testing.T) {
	t.Parallel()
	write := `<proposed_file_replace file_path="g">`
	for _, limit := range []struct{ flag, start, piece string }{
		{"--max-block=64M", write, "x"},
		{"--max-block=1M", `data: {"choices":[{"delta":{"content":"`, "x"},
		{"--max-total=1M", "", write + strings.Repeat("x", 5000) + "</proposed_file_replace>"},
		{"--max-changes=500", "", write + "x</proposed_file_replace>"},
		{"--max-depth=1000", `{"action":"change_file","properties":`, "["},
	} {
		for _, packed := range []bool{false, true} {
			cmd, in, out := piped(t, t.TempDir(), "apply", "--json", limit.flag)
			capMemory(t, cmd.Process, 512<<20)
			go func() {
				var w io.Writer = in
				if packed {
					w = gzip.NewWriter(in)
				}
				_, err := io.WriteString(w, limit.start)
				for block := strings.Repeat(limit.piece, 1+8192/len(limit.piece)); err == nil; {
					_, err = io.WriteString(w, block)
				}
			}()
			report, _ := io.ReadAll(out)
			if name, _, _ := strings.Cut(
				limit.flag,
				"=",
			); !bytes.Contains(report, []byte(`"too_large"`)) ||
				!bytes.Contains(report, []byte(name)) {
				t.Errorf("%s, gzip %v: %.300s", limit.flag, packed, report)
			}
			wantExit(t, cmd, exitRefused)
		}
	}
}

func TestManyFilesNeedFewOpenAtOnce(t *testing.T) {
	t.Parallel()
	var reply strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&reply, `<proposed_file_replace file_path="d%d/f%d">x</proposed_file_replace>`, i%20, i)
	}
	for _, args := range []string{"reply", "--out out reply reply reply reply"} {
		limited := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -n 256 && GOMAXPROCS=16 inlay apply "+args)
		limited.Dir = rootWith(t, corpus.Tree{"reply": corpus.Plain(reply.String())})
		if out, err := limited.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("1000 files")) {
			t.Errorf("%s: %v: %s", args, err, out[max(0, len(out)-500):])
		}
	}
}
