package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// A source is the output of the command of --from. If the command fails, so does
// the last read, and the run is refused as truncated.
type source struct {
	output io.Reader
	cancel context.CancelFunc
	wait   func() error
	end    error // of the last read, kept since waiting closes the output
}

// startSource starts the command as the left side of a pipe would be: it has inlay's
// standard input and standard error, and may ask for a password on the terminal.
func startSource(ctx context.Context, command string) (*source, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := foregroundShell(ctx, command)
	cmd.Stdin = os.Stdin
	cmd.Stderr = os.Stderr
	cmd.WaitDelay = time.Second // how long it has to end, once it is asked to
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, fmt.Errorf("the command of --from cannot be started: %w", err)
	}
	// A child that outlives the shell would otherwise keep a read waiting.
	context.AfterFunc(ctx, func() { _ = output.Close() })
	return &source{output: output, cancel: cancel, wait: sync.OnceValue(cmd.Wait)}, nil
}

func (s *source) Read(p []byte) (int, error) {
	if s.end != nil {
		return 0, s.end
	}
	n, err := s.output.Read(p)
	if err == nil {
		return n, nil
	}
	s.end = err
	if err := s.wait(); err != nil {
		s.end = fmt.Errorf("the command of --from failed: %w", err)
	}
	return n, s.end
}

// stop ends the command, if a run has ended before it.
func (s *source) stop() {
	s.cancel()
	_ = s.wait()
}
