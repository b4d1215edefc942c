//go:build unix

package main

import (
	"context"
	"os/exec"
	"syscall"
)

// shell returns a command that, when cancelled, takes its children with it: they
// must not go on changing files that have been put back.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
