package apply_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
)

const reply = `Here is the file.
<proposed_file_replace file_path="hello.txt">
Hello, world.
</proposed_file_replace>
`

func ExampleStream() {
	root, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(root) }()

	model := strings.NewReader(reply) // or the body of a provider's HTTP response
	report, err := apply.Stream(context.Background(), model, apply.Options{Root: root})
	if err != nil {
		fmt.Print(report.Feedback())
		return
	}
	fmt.Println(report.Status, report.Files[0].Path, report.Session.Status)
	// Output: applied hello.txt closed
}

// A Writer takes the deltas of a client library. Here it plans against a tree in memory.
func ExampleWriter() {
	tree := fstest.MapFS{"hello.txt": {Data: []byte("Hi.\n"), Mode: 0o644}}
	w := apply.NewWriter(context.Background(), apply.Options{Tree: tree})
	defer w.Abort()
	for delta := range strings.SplitAfterSeq(reply, " ") {
		_, _ = io.WriteString(w, delta) // Close returns the same error
	}
	if err := w.Close(); err != nil {
		log.Panic(err)
	}
	fmt.Print(w.Report().Diff)
	// Output:
	// diff --git a/hello.txt b/hello.txt
	// --- a/hello.txt
	// +++ b/hello.txt
	// @@ -1 +1 @@
	// -Hi.
	// +Hello, world.
}

func ExampleEvents() {
	inputs := []apply.Input{{Name: "reply", Reader: strings.NewReader(reply)}} // or apply.Find("transcripts")
	for e := range apply.Events(context.Background(), inputs, adapters.Options{}) {
		if e.Change != nil {
			fmt.Printf("%s:%d: %s %s\n", e.Source, e.Line, e.Change.Op, e.Change.Path)
		}
	}
	// Output: reply:2: write hello.txt
}
