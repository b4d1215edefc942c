package txn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inlay/inlay/guard/internal/disk"
	"github.com/inlay/inlay/guard/internal/worktree"
)

func TestACLThatCannotBeSetFailsTheWrite(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "file"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	_, owner, err := statWithOwner(f)
	if err != nil {
		t.Fatal(err)
	}
	owner.Attributes = disk.Attributes{"system.posix_acl_access": []byte("no ACL")}
	m := Move{To: worktree.NewVersion(0o640, "secret", owner), Text: "secret"}

	err = m.fill(f)
	if err == nil || !strings.Contains(err.Error(), "its ACL or attributes cannot be kept") {
		t.Errorf("got %v, want a failure to set the ACL", err)
	}
	if text, err := os.ReadFile(f.Name()); err != nil || len(text) > 0 {
		t.Errorf("the file holds %q (%v), want nothing", text, err)
	}
}

func TestOtherGroupGetsNoMoreThanEverybody(t *testing.T) {
	for from, want := range map[worktree.Mode]worktree.Mode{0o640: 0o600, 0o664: 0o644, 0o775: 0o755, 0o604: 0o604} {
		if got := withoutGroupRights(from); got != want {
			t.Errorf("%o becomes %o, want %o", from, got, want)
		}
	}
}
