//go:build unix

package corpus

import "syscall"

func setUmask() { syscall.Umask(0o022) }
