//go:build unix

package guard

import (
	"io/fs"
	"testing"
)

func TestExport(t *testing.T) {
	t.Parallel()
	edits := []Edit{
		{Path: "deep/a", After: File{true, 0, "a\n"}},
		{Path: "script", After: File{true, 0o100, ""}},
		{Path: "private", After: File{true, 0o600, ""}},
		{Path: "link", After: File{true, fs.ModeSymlink, "script"}},
		{Path: "deleted", Before: File{Exists: true, Mode: 0o644}},
	}
	want := newSite(t, "mkdir -p out/run/deep; cd out/run; echo a >deep/a; touch script private; "+
		"chmod 755 script; chmod 600 private; ln -s script link").tree()
	for _, end := range []string{"", "/"} {
		s := newSite(t, "")
		s.ok(s.open().Export(s.path("out/run")+end, edits))
		s.refused(Exists, s.open().Export(s.path("out/run")+end, nil))
		s.mentions(s.open().Export(s.path("out/other"),
			append(edits, Edit{Path: "script/x", After: File{Exists: true}})), "script")
		s.wantTree(want)
	}
}
