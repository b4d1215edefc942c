package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// checkTail is how much of the end of a check's output a report keeps.
const checkTail = 4 << 10

// check runs the user's command in the root. No text of the reply is part of it.
func (a *applier) check(ctx context.Context) (string, error) {
	var output tail
	cmd := shell(ctx, a.checkCommand)
	cmd.Dir = a.opts.Root
	cmd.Stdout = io.MultiWriter(&escaper{to: a.err}, &output)
	cmd.Stderr = cmd.Stdout
	cmd.WaitDelay = time.Second // a server that it leaves running would hold the pipe for ever
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return output.String(), fmt.Errorf("%s: %w", a.checkCommand, err)
	}
	return "", nil
}

// A tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	if surplus := len(t.text) - checkTail; surplus > 0 {
		t.text = t.text[surplus:]
		t.cut = true
	}
	return len(p), nil
}

// String leaves out a line whose start is lost: half of a secret would not be known for one.
func (t *tail) String() string {
	text := string(t.text)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.ToValidUTF8(text, "")
}
