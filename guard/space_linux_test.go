package guard

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/inlay/inlay/guard/internal/txn"
)

// withOwnMounts runs the test again in a mount namespace of its own, and reports
// whether this is that run.
func withOwnMounts(t *testing.T) bool {
	const marker = "GUARD_TEST_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	out, err := cmd.CombinedOutput()
	switch {
	case cmd.ProcessState == nil:
		t.Skipf("a mount namespace is not permitted here: %v", err)
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case strings.Contains(string(out), "--- SKIP"):
		t.Skipf("%s", out)
	}
	return false
}

const roomy = "size=64m,nr_inodes=10000"

// mountTmpfs puts an empty tmpfs at the root.
func (s site) mountTmpfs() {
	s.Helper()
	if err := syscall.Mount("tmpfs", s.root, "tmpfs", 0, roomy+",mode=755"); err != nil {
		s.Skipf("mounting a tmpfs is not permitted here: %v", err)
	}
	s.Cleanup(func() { _ = syscall.Unmount(s.root, syscall.MNT_DETACH) })
}

func (s site) copyOnTmpfs(t testing.TB) site {
	to := newSite(t, "")
	to.mountTmpfs()
	to.run("cp", "-pPR", s.root+"/.", to.root)
	return to
}

// plenty is more pages or inodes than a test uses.
const plenty = 5000

// squeezed calls do while the tmpfs has only so much free.
func (s site) squeezed(pages, inodes uint64, do func() error) error {
	s.Helper()
	var now syscall.Statfs_t
	s.ok(syscall.Statfs(s.root, &now))
	limits := fmt.Sprintf("nr_blocks=%d,nr_inodes=%d", now.Blocks-now.Bfree+pages, now.Files-now.Ffree+inodes)
	s.ok(syscall.Mount("", s.root, "", syscall.MS_REMOUNT, limits))
	defer func() { s.ok(syscall.Mount("", s.root, "", syscall.MS_REMOUNT, roomy)) }()
	return do()
}

// shrinking replaces large files by small ones, which is hardest to take back.
func shrinking(t testing.TB) site {
	return newRepo(t, "mkdir old; seq 3000 >edit; seq 2 3000 >old/file")
}

func TestFullDisk(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	for name, c := range map[string]scenario{
		"write":       {func(s site) { s.write(plain, "earlier", "x") }, writeMixed(plain)},
		"commit":      {func(s site) { s.write(plain, "earlier", "x") }, writeMixed(committed)},
		"undo":        {func(s site) { s.write(plain, mixed...) }, undoing(false)},
		"undo commit": {func(s site) { s.write(committed, mixed...) }, undoing(false)},
		"redo":        {func(s site) { s.write(plain, mixed...); s.undo("") }, redoing},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start := shrinking(t)
			c.prepare(start)
			whole := start.copyFor(t)
			whole.ok(c.do(whole, whole.open()))
			before, after := start.world(), whole.world()
			for _, scarce := range []string{"pages", "inodes"} {
				for free, applied := uint64(0), false; !applied; free++ {
					s := start.copyOnTmpfs(t)
					limits := map[string]uint64{"pages": plenty, "inodes": plenty}
					limits[scarce] = free
					err := s.squeezed(limits["pages"], limits["inodes"], func() error { return c.do(s, s.open()) })
					applied = err == nil
					want := before
					if applied {
						want = after
					}
					if s.open().store.Has(txn.JournalName) || free > 200 {
						t.Fatalf("with %d free %s the run is not finished: %v", free, scarce, err)
					}
					if differences := s.world().against(want); differences != "" {
						t.Fatalf("with %d free %s, after %v:%s", free, scarce, err, differences)
					}
				}
			}
		})
	}
}

func TestRecoveryOnAFullDisk(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	for _, policy := range []Policy{plain, committed} {
		s := shrinking(t).copyOnTmpfs(t)
		s.write(plain, "earlier", "x")
		want := s.world()
		s.killBeforeCommit(writeMixed(policy))
		s.ok(s.squeezed(0, 0, func() error { return s.open().Recover(t.Context()) }))
		s.equal(s.world().against(want), "")
	}
}

func TestFilesOnAnotherMount(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	for _, pairs := range [][]string{
		{"mount/a", "new", "mount/b", gone, "mount/sub/c", "new"},
		{"mount/a", gone, "mount/b", gone},
	} {
		s := newRepo(t, "mkdir mount")
		s.at("mount").mountTmpfs()
		s.sh("echo a >mount/a; echo b >mount/b")
		want := s.tree()
		failing := s.openWith(func(step string) error {
			if step == "git update-ref" {
				return errInjected
			}
			return nil
		})
		s.mentions(errorOf(failing.Write(t.Context(), s.batch(committed, pairs...))), errInjected.Error())
		s.wantTree(want)
		s.write(plain, pairs...)
		s.undo("")
		s.wantTree(want)
	}
}

func TestNewFileInheritsFromItsFolder(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir shared")
	// user::rwx user:1234:rw- group::r-x mask::rwx other::---
	const acl = "\x02\x00\x00\x00" +
		"\x01\x00\x07\x00\xff\xff\xff\xff" + "\x02\x00\x06\x00\xd2\x04\x00\x00" + "\x04\x00\x05\x00\xff\xff\xff\xff" +
		"\x10\x00\x07\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"
	if err := syscall.Setxattr(s.path("shared"), "system.posix_acl_default", []byte(acl), 0); err != nil {
		t.Skipf("the file system takes no ACL: %v", err)
	}
	if err := os.Chown(s.path("shared"), -1, 4321); err != nil {
		t.Skipf("a folder cannot be given to another group: %v", err)
	}
	s.sh("chmod g+s shared; echo x >shared/by-hand")
	access := func(name string) string {
		value := make([]byte, 100)
		n, err := syscall.Getxattr(s.path(name), "system.posix_acl_access", value)
		s.ok(err)
		return fmt.Sprintf("%s %x", s.run("stat", "-c", "%a %g", name), value[:n])
	}
	s.write(plain, "shared/new", "x", "shared/sub/new", "x")
	s.equal(access("shared/new"), access("shared/by-hand"))
	s.equal(access("shared/sub/new"), access("shared/by-hand"))
}
