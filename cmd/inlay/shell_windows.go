package main

import (
	"context"
	"os/exec"
	"syscall"
)

// shell hands cmd.exe the command as it was typed, since it does not undo Go's quoting.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + command + `"`}
	return cmd
}

// foregroundShell is shell, whose command has the console anyway.
func foregroundShell(ctx context.Context, command string) *exec.Cmd { return shell(ctx, command) }
