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
	cmd.Dir, cmd.Stdout = a.opts.Root, io.MultiWriter(&escaper{to: a.err}, &output)
	cmd.Stderr, cmd.WaitDelay = cmd.Stdout, time.Second // a server that it leaves running holds the pipe
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return strings.ToValidUTF8(string(output), ""), fmt.Errorf("%s: %w", a.checkCommand, err)
	}
	return "", nil
}

type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-checkTail):]
	return len(p), nil
}
