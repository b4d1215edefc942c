//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// printPeak runs in a small process of its own, since a child's peak starts at its parent's.
func printPeak(args []string) {
	cmd := job{args: args}.command()
	cmd.Stdin = os.Stdin
	check(cmd.Run())
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	bytes := float64(usage.Maxrss)
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	fmt.Printf("%.0f MB", bytes/1e6)
}
