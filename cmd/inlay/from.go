package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// A source is the output of the command of --from. If the command fails, so does
// the last read, and the run is refused as truncated.
type source struct {
	output io.Reader
	cancel context.CancelFunc
	wait   func() error
}

func (c *console) startSource(ctx context.Context, command string) (*source, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := shell(ctx, command)
	cmd.Stdin = os.Stdin
	cmd.Stderr = c.err.data()
	cmd.WaitDelay = time.Second // a server that it leaves running would hold its standard error for ever
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, fmt.Errorf("the command of --from cannot be started: %w", err)
	}
	return &source{output: output, cancel: cancel, wait: sync.OnceValue(cmd.Wait)}, nil
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.output.Read(p)
	if err == nil {
		return n, nil
	}
	if err := s.wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return n, fmt.Errorf("the command of --from failed: %w", err)
	}
	return n, io.EOF
}

// stop ends the command, if a run has ended before it.
func (s *source) stop() {
	s.cancel()
	_ = s.wait()
}
