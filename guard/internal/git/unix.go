//go:build unix

package git

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a signal that is meant for inlay from stopping git half way, with
// its lock files left behind.
func detach(cmd *exec.Cmd, hold *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if hold != nil {
		cmd.ExtraFiles = []*os.File{hold}
	}
}

// share takes a lock that lasts while any process has f open.
func share(f *os.File) error { return syscall.Flock(int(f.Fd()), syscall.LOCK_SH) }
