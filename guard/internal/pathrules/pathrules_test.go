//go:build unix

package pathrules

import "testing"

func TestSystemFolders(t *testing.T) {
	for name, want := range map[string]bool{
		"/etc": true, "/etc/x": true, "/usr/bin/x": true, "/boot/x": true, "/etcetera/x": false, "/home/etc/x": false,
	} {
		if got := inSystemFolder(name); got != want {
			t.Errorf("inSystemFolder(%q) = %v", name, got)
		}
	}
}
