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

// A Planner takes every event of a run. Here a Void note says that the first edit
// was only part of the model's reasoning, so neither it nor its problem counts.
func ExamplePlanner_Add() {
	planner := plan.New(plan.FS(fstest.MapFS{"a.txt": {Data: []byte("one\n")}}), plan.Options{})
	for _, e := range []change.Event{
		{Turn: 1, Change: &change.Change{Op: change.Replace, Path: "a.txt", Old: "uno", New: "draft"}},
		{Turn: 1, Note: &change.Note{Code: change.Void, Since: 1}},
		{Turn: 2, Change: &change.Change{Op: change.Replace, Path: "a.txt", Old: "one", New: "two"}},
		{Turn: 2, End: true},
	} {
		if _, err := planner.Add(e); err != nil {
			log.Fatal(err)
		}
	}
	steps, _, err := planner.Steps(false)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d problems, and a.txt becomes %q\n", len(planner.Verdict().Problems), steps[0].After.Text)
	// Output: 0 problems, and a.txt becomes "two\n"
}
