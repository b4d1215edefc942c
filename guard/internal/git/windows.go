//go:build windows

package git

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a Ctrl-C that is meant for inlay from stopping git half way.
func detach(cmd *exec.Cmd, _ *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows does not hand locks down to a child.
func share(*os.File) error { return nil }
