//go:build linux && !race

package main

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// capMemory makes a process fail if it asks for more than size bytes.
func capMemory(t *testing.T, p *os.Process, size uint64) {
	t.Helper()
	noError(t, unix.Prlimit(p.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: size, Max: size}, nil))
}
