package plan_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

// The change has lost its indentation. It still names one place, so it is fitted there.
func Example() {
	files := fstest.MapFS{"greet.py": {Data: []byte("def greet():\n    print('hi')\n")}}
	planner := plan.New(plan.FS(files), plan.Options{})
	verdict, err := planner.Add(change.Event{Turn: 1, Change: &change.Change{
		Op: change.Replace, Path: "greet.py", Span: change.Lines,
		Old: "print('hi')\n", New: "print('hello')\nprint('world')\n",
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Notes[0].Message)

	steps, _, err := planner.Steps(false)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(steps[0].Patch(""))
	// Output:
	// the search text matched at line 2 with its indentation adjusted
	// diff --git a/greet.py b/greet.py
	// --- a/greet.py
	// +++ b/greet.py
	// @@ -1,2 +1,3 @@
	//  def greet():
	// -    print('hi')
	// +    print('hello')
	// +    print('world')
}
