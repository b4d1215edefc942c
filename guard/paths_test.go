//go:build unix

package guard

import (
	"os"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	t.Parallel()
	s := newSite(t, `mkdir outside repo; cd repo; git init -q; mkdir src node_modules; touch src/a .env
		ln -s src/a link; ln -s src folder; ln -s "$PWD/src" absolute; ln -s ../outside out; ln -s .git g; ln -s loop loop
		ln -s node_modules packages; ln -s src venv; ln -s .env settings; ln -s src/b .env.local; ln -s src/new dangling
		printf '*.gen\n!keep.gen\n/private/\n!public.pem\n' >guarded-edit.ignore; ln -s guarded-edit.ignore rules`).at("repo")
	g := s.open()
	for name, want := range map[string]Target{
		"src/a": {Path: "src/a"}, "./src//a": {Path: "src/a"}, `src\a`: {Path: "src/a"}, "src/../src/a": {Path: "src/a"},
		s.path("src/a"): {Path: "src/a"}, "../repo/src/a": {Path: "src/a"},
		"link": {Path: "src/a"}, "folder/a": {Path: "src/a"}, "absolute/a": {Path: "src/a"}, "dangling": {Path: "src/new"},
		"new/deep/é [id].tsx": {Path: "new/deep/é [id].tsx"}, "~backup": {Path: "~backup"},
		".github/x": {Path: ".github/x"},
		"keep.gen":  {Path: "keep.gen"}, "src/private/x": {Path: "src/private/x"}, ".env.example": {Path: ".env.example"},
		".env": {".env", true}, "src/.ENV.prod": {"src/.ENV.prod", true}, "settings": {".env", true},
		".env.local": {"src/b", true},
		"public.pem": {"public.pem", true},
	} {
		if got, err := g.Resolve(name, true); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", name, got, err, want)
		}
	}
	for want, names := range map[Reason][]string{
		UnsafePath: {"..", "../x", "src/../../x", s.path("../outside/x"), "~", "~/x", "~someone/x", `C:\x`, "c:x",
			"out/x", "folder/../../x", "loop",
			".git", ".git/config", ".GIT/config", "src/.git/x", ".git./x", "GIT~1/x", ".g\u200cit/x", "g/config", "a\nb",
			"a\x1bb", "a\x00b",
			"guarded-edit.ignore", "Guarded-Edit.ignore", "rules", strings.Repeat("n", 256)},
		Excluded: {".ssh/config", "src/.aws/credentials", "id_rsa", "KEY.PEM", "node_modules/x", "packages/x",
			"venv/a", ".replit", "src/x.gen", "private/x"},
		NotText: {"src/", "src/a/b"},
	} {
		for _, name := range names {
			if _, err := g.Resolve(name, true); reasonOf(err) != want {
				t.Errorf("%q: got %v, want %s", name, err, want)
			}
		}
	}
	for _, link := range []string{"link", "out", "loop"} {
		if got, err := g.Resolve(link, false); got.Path != link || err != nil {
			t.Errorf("the link %q itself: got %v, %v", link, got, err)
		}
	}
}

func TestGitDirectoryUnderAnotherName(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"git init -q --separate-git-dir data",
		"git init -q; mv .git data; ln -s data .git",
		"git init -q; mv .git data; ln -s data link; echo gitdir: link >.git",
	} {
		s := newSite(t, script)
		s.refused(UnsafePath, errorOf(s.open().Resolve("data/config", true)))
		s.pre(plain, ".")
		s.put("a", "x")
		s.equal(s.post("").Files, "[a]")
	}
}

func TestExclusionFile(t *testing.T) {
	t.Parallel()
	all := newRepo(t, `mkdir sub; echo /x >sub/guarded-edit.ignore; printf '\377\376y\000\r\000\n\000' >utf16`)
	s := all.at("sub")
	s.refused(Excluded, errorOf(s.open().Resolve("x", true)))

	all.put(ignoreFileName, "/sub/z\n")
	s.ok(errorOf(s.open().Resolve("x", true)))
	s.mentions(errorOf(s.open().Resolve("z", true)), all.path(ignoreFileName))

	g, err := Open(Options{Root: all.root, IgnoreFile: all.path("utf16")})
	s.ok(err)
	defer func() { s.ok(g.Close()) }()
	s.refused(Excluded, errorOf(g.Resolve("y", true)))
	s.refused(UnsafePath, errorOf(g.Resolve("utf16", true)))
	s.mentions(errorOf(Open(Options{Root: s.root, IgnoreFile: s.path("none")})), "cannot be read")
}

func TestRead(t *testing.T) {
	t.Parallel()
	s := newSite(t, "echo x >frozen; chmod 444 frozen; echo 12345 >large; ln -s large link; mkfifo pipe")
	g := s.open()
	s.refused(Excluded, errorOf(g.Read("frozen")))
	link, err := g.Read("link")
	s.ok(err)
	s.equal([]any{link.Text, link.Mode.Type()}, []any{"large", os.ModeSymlink})
	pipe, err := g.Read("pipe")
	s.ok(err)
	s.equal(pipe.Mode.Type(), os.ModeNamedPipe)
	g.MaxFile = 5
	s.refused(TooLarge, errorOf(g.Read("large")))
}
