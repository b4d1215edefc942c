//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/inlay/inlay/corpus"
)

// A terminal is a real pseudo-terminal with inlay on it, and a pipe for its input.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	reply  io.WriteCloser
	keys   *os.File
	unread string
}

func onTerminal(t *testing.T, root string, env string, args ...string) *terminal {
	t.Helper()
	cmd := inlayIn(t, root, args...)
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", env)
	reply, err := cmd.StdinPipe()
	noError(t, err)
	keys, err := pty.StartWithAttrs(cmd, nil, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
	noError(t, err)
	t.Cleanup(func() { _ = keys.Close() })
	return &terminal{T: t, cmd: cmd, reply: reply, keys: keys}
}

// until returns what the screen shows up to and including text.
func (t *terminal) until(text string) string {
	t.Helper()
	for buf := make([]byte, 4096); !strings.Contains(t.unread, text); {
		n, err := t.keys.Read(buf)
		if t.unread += string(buf[:max(n, 0)]); err != nil {
			t.Fatalf("the screen never showed %q:\n%s", text, t.unread)
		}
	}
	shown, rest, _ := strings.Cut(t.unread, text)
	t.unread = rest
	return shown + text
}

func TestVerdictsShowWhileStreaming(t *testing.T) {
	t.Parallel()
	term := onTerminal(t, rootWith(t, treeBefore), "NO_COLOR=1", "apply", "--tee")
	send(t, term.reply, "\x1b[2J"+fits)
	shown := term.until("✓ replace f")
	send(t, term.reply, swap("nowhere", "x"))
	shown += term.until("✗ replace f: no_match")
	noError(t, term.reply.Close())
	if shown += term.until("no file changed"); strings.Contains(shown, "\x1b") || !strings.Contains(shown, `\x1b[2J`) {
		t.Errorf("want no colour, and the reply's escape spelt out: %q", shown)
	}
	wantExit(t, term.cmd, exitRefused)
}

func TestInteractive(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, answers, want string
		code                int
	}{
		{"accept and skip", "y n n y", "A\nb\nC\n", exitOK},
		{"what builds on a skipped change cannot be accepted", "what y n y s n", "A\nb\nc\n", exitOK},
		{"all the rest", "n a", "a\nBB\nC\n", exitOK},
		{"the rest is fitted as a whole", "y n n a", "A\nb\nC\n", exitOK},
		{"skip all", "n n n n", "a\nb\nc\n", exitOK},
		{"quit", "y q", "a\nb\nc\n", exitRefused},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := rootWith(t, corpus.Tree{"f": corpus.Plain("a\nb\nc\n")})
			term := onTerminal(t, root, "LANG=C", "apply", "-i")
			send(t, term.reply, swap("a", "A")+swap("b", "B")+swap("B", "BB")+swap("c", "C"))
			noError(t, term.reply.Close())
			term.until("\x1b[31m-a\x1b[0m\r\n\x1b[32m+A\x1b[0m")
			for answer := range strings.FieldsSeq(c.answers) {
				term.until("apply nothing: ")
				send(t, term.keys, answer+"\n")
			}
			go func() { _, _ = io.Copy(io.Discard, term.keys) }()
			wantExit(t, term.cmd, c.code)
			noError(t, corpus.Tree{"f": corpus.Plain(c.want)}.Expect(root))
		})
	}
}

func TestTheCommandOfFromHasTheTerminal(t *testing.T) {
	t.Parallel()
	root := rootWith(t, treeBefore)
	const command = "test -t 2 && echo Password: >/dev/tty && read word </dev/tty && test $word = open && cat"
	term := onTerminal(t, root, "NO_COLOR=1", "apply", "--from", command)
	term.until("Password:")
	send(t, term.keys, "open\n")
	send(t, term.reply, fits)
	noError(t, term.reply.Close())
	term.until("undo: ")
	wantExit(t, term.cmd, exitOK)
	noError(t, treeAfter.Expect(root))
}

func TestCtrlCEndsFromAndChangesNothing(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"it dies":               "cat; sleep 600",
		"a child holds its end": "trap '' INT; cat; while sleep 1; do echo; done & wait",
	} {
		t.Run(name, func(t *testing.T) {
			root := rootWith(t, treeBefore)
			term := onTerminal(t, root, "NO_COLOR=1", "apply", "--from", command)
			send(t, term.reply, fits+"More.\n")
			noError(t, term.reply.Close())
			term.until("✓ replace f")
			send(t, term.keys, "\x03")
			go func() { _, _ = io.Copy(io.Discard, term.keys) }()
			wantExit(t, term.cmd, exitInterrupted)
			noError(t, treeBefore.Expect(root))
		})
	}
}
