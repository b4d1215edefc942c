package guard_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/inlay/inlay/guard"
)

// Pre and Post make another program's changes undoable.
func ExampleGuard_Pre() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	root, err := os.MkdirTemp("", "project")
	check(err)
	defer func() { check(os.RemoveAll(root)) }()

	ctx := context.Background()
	g, err := guard.Open(guard.Options{Root: root})
	check(err)
	defer func() { check(g.Close()) }()

	opened, err := g.Pre(ctx, "write notes", []string{"notes.txt"}, guard.Policy{})
	check(err)
	check(os.WriteFile(filepath.Join(root, "notes.txt"), []byte("hello\n"), 0o666))
	closed, err := g.Post(ctx, opened.Session.ID, "notes written")
	check(err)
	fmt.Println(closed.Session.Status, closed.Files)

	undone, err := g.Undo(ctx, opened.Session.ID, false)
	check(err)
	fmt.Println(undone.Session.Status, undone.Files)
	// Output:
	// closed [notes.txt]
	// undone [notes.txt]
}
