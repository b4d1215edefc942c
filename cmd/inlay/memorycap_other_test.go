//go:build unix && (!linux || race)

package main

import (
	"os"
	"testing"
)

// Only Linux can cap a running process, and the race detector maps more than any cap.
func capMemory(*testing.T, *os.Process, uint64) {}
