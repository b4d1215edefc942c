package guard

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/worktree"
)

const accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"

// aclFor returns, in the kernel's form, an ACL that lets one more user read, and not the group.
func aclFor(user uint32) string {
	const version, nobody = 2, 0xFFFFFFFF
	const owner, namedUser, group, mask, others = 0x01, 0x02, 0x04, 0x10, 0x20
	entries := []struct {
		Tag, Rights uint16
		ID          uint32
	}{{owner, 6, nobody}, {namedUser, 4, user}, {group, 0, nobody}, {mask, 4, nobody}, {others, 0, nobody}}
	data, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian, entries)
	return string(data)
}

func (s site) setAttribute(file, name, value string) {
	s.Helper()
	err := unix.Setxattr(s.path(file), name, []byte(value), 0)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EPERM) {
		s.Skipf("%s cannot be set here: %v", name, err)
	}
	s.ok(err)
}

func (s site) attribute(file, name string) string {
	value := make([]byte, 256)
	n, err := unix.Getxattr(s.path(file), name, value)
	if err != nil {
		return err.Error()
	}
	return string(value[:n])
}

// access describes a file's mode, ACL and attributes.
func (s site) access(file string) string {
	s.Helper()
	info, err := os.Stat(s.path(file))
	s.ok(err)
	return fmt.Sprintf("%v %q %q %q", info.Mode(),
		s.attribute(file, accessACL), s.attribute(file, "user.note"), s.attribute(file, "user.\xff%"))
}

// restricted returns a site whose files have an ACL and attributes, and the access to each.
func restricted(t *testing.T, files ...string) (site, string) {
	s := newRepo(t, "")
	for _, file := range files {
		s.put(file, file)
		s.setAttribute(file, accessACL, aclFor(1234))
		s.setAttribute(file, "user.note", "\x00\xff")
		s.setAttribute(file, "user.\xff%", "")
	}
	return s, s.access(files[0])
}

func TestACLAndAttributesSurvive(t *testing.T) {
	t.Parallel()
	s, want := restricted(t, "edited", "deleted", "moved")
	s.put("old.bak", "for all to read")
	b := s.batch(plain, "edited", "x", "deleted", gone, "moved", gone, "target", "", "new.bak", "", "old.bak", "")
	for to, from := range map[int]int{3: 2, 4: 0, 5: 0} {
		b.Edits[to].From = b.Edits[from].Path
		b.Edits[to].After = b.Edits[from].Before
	}
	all := func(files ...string) {
		t.Helper()
		for _, file := range files {
			s.equal(file+s.access(file), file+want)
		}
	}
	s.done(s.open().Write(t.Context(), b))
	all("edited", "target", "new.bak", "old.bak")
	s.undo("")
	all("edited", "deleted", "moved")
	s.redo("")
	all("edited", "target", "new.bak", "old.bak")
}

func TestACLSurvivesARollback(t *testing.T) {
	t.Parallel()
	s, want := restricted(t, "edited", "deleted")
	g := s.openWith(func(string) error {
		if text, _ := os.ReadFile(s.path("edited")); string(text) == "x" {
			return errInjected
		}
		return nil
	})
	s.mentions(errorOf(g.Write(t.Context(), s.batch(plain, "edited", "x", "deleted", gone))), errInjected.Error())
	s.recover()
	s.equal(s.text("edited"), "edited")
	s.equal(s.access("edited"), want)
	s.equal(s.access("deleted"), want)
}

func TestOnlyANewFileGetsTheDefaultACL(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "touch edited deleted; chmod 640 edited deleted")
	want := s.access("edited")
	s.setAttribute(".", defaultACL, aclFor(1234))
	s.write(plain, "edited", "x", "deleted", gone, "new", "x")
	s.equal(s.access("edited"), want)
	s.undo("")
	s.equal(s.access("deleted"), want)
	s.redo("")
	s.equal(s.attribute("new", accessACL), aclFor(1234))
}

func TestNewFileGetsTheDefaultACLOfItsOwnFolder(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir private")
	s.setAttribute("private", defaultACL, aclFor(1234))
	s.write(plain, "private/a", "x", "private/new/b", "x", "public", "x")
	s.equal(s.attribute("private/a", accessACL), aclFor(1234))
	s.equal(s.attribute("private/new/b", accessACL), aclFor(1234))
	s.equal(s.attribute("public", accessACL), unix.ENODATA)
}

func TestUndoKeepsALaterACL(t *testing.T) {
	t.Parallel()
	s, _ := restricted(t, "a")
	s.write(plain, "a", "x")
	s.setAttribute("a", accessACL, aclFor(5678))
	s.undo("")
	s.equal(s.attribute("a", accessACL), aclFor(5678))
}

func TestEditDropsCapabilities(t *testing.T) {
	t.Parallel()
	const name, revision2, rawSockets = "security.capability", 0x02000000, 1 << 13
	value, _ := binary.Append(nil, binary.LittleEndian, [5]uint32{revision2, rawSockets})
	s := newRepo(t, "echo 1 >program")
	s.setAttribute("program", name, string(value))
	s.write(plain, "program", "")
	s.equal(s.attribute("program", name), unix.ENODATA)
}

func TestVersion3StoreKeepsItsACL(t *testing.T) {
	t.Parallel()
	s := unpacked(t, "store-v3.txtar")
	s.setAttribute("edit", accessACL, aclFor(1234)) // skips where there are no ACLs
	s.undo("")
	s.equal(s.attribute("deleted", accessACL), aclFor(1234))
}

func TestOwnerAfterAnUndo(t *testing.T) {
	t.Parallel()
	file := func(perm worktree.Mode, acl string) worktree.Version {
		owner := &disk.Owner{}
		if acl != "" {
			owner.Attributes = disk.Attributes{accessACL: []byte(acl)}
		}
		return worktree.Version{Blob: "some", Mode: perm, Owner: owner}
	}
	for name, c := range map[string]struct {
		left, present, wanted worktree.Version
		acl                   string
	}{
		"the session dropped it":   {file(0o640, ""), file(0o640, ""), file(0o640, "old"), "old"},
		"changed since":            {file(0o640, "old"), file(0o640, "new"), file(0o640, "old"), "new"},
		"removed since":            {file(0o644, "old"), file(0o644, ""), file(0o644, "old"), ""},
		"its mask would come back": {file(0o640, "old"), file(0o600, ""), file(0o640, "old"), "old"},
		"the file is gone":         {file(0o640, ""), worktree.Version{}, file(0o640, "old"), "old"},
	} {
		if got := string(restoredOwner(c.left, c.present, c.wanted).Attributes[accessACL]); got != c.acl {
			t.Errorf("%s: the ACL is %q, want %q", name, got, c.acl)
		}
	}
}

func TestARemovedFolderComesBackWithItsACL(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "")
	s.put("private/notes", "text")
	s.setAttribute("private", accessACL, aclFor(1234))
	s.ok(os.Chmod(s.path("private"), 0o750))
	want := s.access("private")
	s.done(s.open().Write(t.Context(), s.batch(plain, "private/notes", gone)))
	if _, err := os.Stat(s.path("private")); err == nil {
		t.Fatal("the empty folder stayed")
	}
	s.undo("")
	s.equal(s.access("private"), want)
}

func TestAReplacedFileInheritsNothingFromAnotherFolder(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir a b; echo old >a/f; echo old >b/f")
	s.setAttribute("a", defaultACL, aclFor(1234))
	want := s.access("b/f")
	s.write(plain, "a/f", "new", "b/f", "new")
	s.equal(s.access("b/f"), want)
}
