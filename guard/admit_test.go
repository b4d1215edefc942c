//go:build unix

package guard

import (
	"io/fs"
	"testing"
)

func creation(path string) Edit { return Edit{Path: path, After: File{Exists: true, Text: "x"}} }

func (s site) writeEdits(policy Policy, edits ...Edit) error {
	return errorOf(s.open().Write(s.Context(), Batch{Policy: policy, Edits: edits}))
}

func TestEveryWayInHasTheSameRules(t *testing.T) {
	t.Parallel()
	all := newRepo(t, "mkdir -p root beside; cd root; ln -s ../beside out; echo '*.gen' >guarded-edit.ignore")
	s, want := all.at("root"), all.tree()
	for name, reason := range map[string]Reason{
		"id_rsa": Excluded, "node_modules/x": Excluded, "a.gen": Excluded,
		"../outside.txt": UnsafePath, all.path("outside.txt"): UnsafePath, "out/x": UnsafePath,
		"sub/.git/config": UnsafePath, "a\nb": UnsafePath, ignoreFileName: UnsafePath,
	} {
		t.Run(name, func(t *testing.T) {
			s := site{t, s.root}
			s.refused(reason, errorOf(s.open().Resolve(name, true)))
			s.refused(reason, errorOf(s.open().Read(name)))
			s.refused(reason, errorOf(s.open().Check(plain, []string{name})))
			s.refused(reason, errorOf(s.open().Pre(t.Context(), "x", []string{name}, plain)))
			s.refused(reason, s.open().Export(s.path("export"), []Edit{creation(name)}))
			s.refused(reason, s.writeEdits(plain, creation("fine"), creation(name)))

			renamed := creation("fine")
			renamed.From = name
			s.refused(reason, s.writeEdits(plain, renamed))

			lock, err := s.open().Lock(t.Context())
			s.ok(err)
			defer lock.Unlock()
			s.refused(reason, errorOf(lock.Write(t.Context(), Batch{Edits: []Edit{creation(name)}})))
		})
	}
	s.refused(UnsafePath, s.writeEdits(plain, creation("./a")))
	s.refused(Conflict, s.writeEdits(plain, creation("a"), creation("a")))
	all.wantTree(want)
}

func TestRefusedWriteMakesNoRepository(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.refused(Excluded, s.writeEdits(plain, creation("id_rsa")))
	s.equal(s.run("ls", "-A"), "")
}

func TestWriteRefusesAReadOnlyFile(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "touch frozen; chmod 444 frozen")
	s.refused(Excluded, s.writeEdits(plain, Edit{Path: "frozen", Before: File{Exists: true, Mode: 0o444}}))
	s.equal(s.run("ls"), "frozen")
}

func TestFolderThatBecameALinkIsResolvedAgain(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "mkdir folder other")
	g := s.open()
	fit := func() ([]Edit, error) {
		target, err := g.Resolve("folder/a", true)
		return []Edit{creation(target.Path)}, err
	}
	edits, err := fit()
	s.ok(err)
	s.sh("rmdir folder; ln -s other folder")
	s.refused(UnsafePath, errorOf(g.Write(t.Context(), Batch{Edits: edits})))
	edits, err = fit()
	s.ok(err)
	s.equal(s.done(g.Write(t.Context(), Batch{Edits: edits})).Files, "[other/a]")
}

func TestSecretKeepsASecretName(t *testing.T) {
	t.Parallel()
	s := newRepo(t, "echo 1 >.env; echo 2 >values; ln -s values .env.local")
	rename := func(from, to string) error {
		b := s.batch(plain, from, gone, to, s.text(from))
		b.Edits[1].From = from
		return s.writeEdits(plain, b.Edits...)
	}
	s.refused(UnsafePath, rename(".env", ".env.example"))
	s.refused(UnsafePath, rename("values", "notes"))
	s.ok(rename(".env", "prod.env"))
}

func TestExportStaysInItsFolder(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.refused(UnsafePath, s.open().Export(s.path("out"), []Edit{creation("../beside")}))
	up := Edit{Path: "up", After: File{true, fs.ModeSymlink, ".."}}
	s.mentions(s.open().Export(s.path("out"), []Edit{up, creation("up/beside")}), "up")
	s.equal(s.run("ls", "-A"), "")
}

func TestExportedSecretIsForItsOwner(t *testing.T) {
	t.Parallel()
	s := newSite(t, "ln -s values .env.local")
	s.ok(s.open().Export(s.path("out"), []Edit{creation(".env"), creation("values"), creation("a")}))
	s.at("out").wantTree(listing{".env": `-rw------- "x"`, "values": `-rw------- "x"`, "a": `-rw-r--r-- "x"`})
}
