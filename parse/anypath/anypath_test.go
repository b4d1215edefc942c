package anypath_test

import (
	"testing"

	"github.com/inlay/inlay/parse/anypath"
)

func TestCutFolder(t *testing.T) {
	for _, c := range []struct{ name, folder, want string }{
		{"/app/src/a.go", "/app/", "src/a.go"},
		{"/a.go", "/", "a.go"},
		{`c:\Work\App\A.go`, `C:\work\app`, "A.go"},
		{"/App/a.go", "/app", ""},
		{"/apple/a.go", "/app", ""},
		{"/app/../a.go", "/app", ""},
		{"/app", "/app", ""},
	} {
		rest, ok := anypath.CutFolder(anypath.Clean(c.name), anypath.Clean(c.folder))
		if ok != (c.want != "") || ok && rest != c.want {
			t.Errorf("%s in %s gives %q, %v", c.name, c.folder, rest, ok)
		}
	}
}
