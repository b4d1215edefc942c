//go:build unix

package main

import (
	"context"
	"os"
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

// foregroundShell is shell for a command that may need the terminal, as ssh does for a
// password. That means staying in inlay's process group, so cancelling ends only the
// shell. Its children get a Ctrl-C from the terminal, or end on a broken pipe.
func foregroundShell(ctx context.Context, command string) *exec.Cmd {
	cmd := shell(ctx, command)
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return cmd
	}
	_ = terminal.Close()
	cmd.SysProcAttr = nil
	// Unlike a kill, this lets a program restore the terminal's settings.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}
