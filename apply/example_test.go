package apply_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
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

// The three stages, one at a time: a plan can be looked at, and committed later.
func ExampleNewPlan() {
	ctx := context.Background()
	root, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(root) }()

	inputs := []apply.Input{{Name: "reply", Reader: strings.NewReader(reply)}}
	for reply := range apply.Read(ctx, inputs, adapters.Options{}) {
		plan, err := apply.NewPlan(reply, apply.Options{Root: root})
		if err != nil {
			log.Panic(err)
		}
		for _, step := range plan.Steps() {
			fmt.Printf("%s %s: %q\n", step.Action, step.Path, step.After.Text)
		}
		report, err := plan.Commit(ctx)
		fmt.Println(report.Status, err)
	}
	// Output:
	// created hello.txt: "Hello, world.\n"
	// applied <nil>
}

// An agent sends each refusal back to the model, until the edits land.
func Example_agentLoop() {
	ctx := context.Background()
	root, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(root) }()

	// This model edits a file that is not there, and then thinks better of it.
	answers := []string{"hello.txt\n<<<<<<< SEARCH\nHi.\n=======\nHello.\n>>>>>>> REPLACE\n", reply}
	ask := func(conversation []string) io.Reader { return strings.NewReader(answers[len(conversation)/2]) }

	conversation := []string{"Greet the world in hello.txt."}
	for range 3 {
		var answer strings.Builder
		opts := apply.Options{Root: root}
		opts.Read.Text = &answer
		report, err := apply.Stream(ctx, ask(conversation), opts)
		fmt.Println(report.Status, errors.Is(err, change.Missing))
		feedback := report.Feedback()
		if feedback == "" {
			break
		}
		conversation = append(conversation, answer.String(), feedback)
	}
	// Output:
	// refused true
	// applied false
}
