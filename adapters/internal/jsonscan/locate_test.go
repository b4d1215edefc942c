package jsonscan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

func ExampleLocator() {
	var id, item jsonscan.Span
	var text []byte
	each := jsonscan.Member{Value: &item, Done: func() { fmt.Printf("%s is %q\n", item, item.Text()) }}
	locator := jsonscan.Locator{MaxDepth: 10, Members: []jsonscan.Member{
		{Key: "id", Value: &id},
		{Key: "body", Members: []jsonscan.Member{{Key: "text", Text: &text}, {Key: "list", Items: &each}}},
	}}
	object := `{"id": 7, "other": {"id": 8}, "id": 9, "body": {"text": "a\u0062", "list": [1, "c", "\n"]}}`
	err := locator.Locate([]byte(object))
	fmt.Println(err, id.Value(), string(text))
	// Output:
	// 1 is ""
	// "c" is "c"
	// "\n" is "\n"
	// <nil> 7 ab
}

// A line must be damaged or whole whichever of the two looks at it.
func FuzzLocateAgreesWithCheck(f *testing.F) {
	for _, value := range []string{
		`"x"`, `"\x"`, "\"\t\"", `"\ud83d"`, `"\ud83d\n"`, `"\ud83d\u12"`, "\"\xff\"", `"x`,
		`-`, `01`, `1.`, `1e`, `-0.5E+3`, `tru`, `nulll`,
		`[{"text":"\x"}]`, `[1,]`, `[,1]`, `[1 2]`, `{"a":1,}`, `{"a"}`, `{a:1}`, `[[[[1]]]]`,
		`1} x`, `1}{"a":1`, `1}{"a":`, `1}}`, `1},`, ``,
	} {
		for _, key := range []string{"value", "text", "items", "members", "other", `\u0061`, `\q`} {
			f.Add(`"` + key + `": ` + value + "}\r\n")
		}
	}
	f.Fuzz(func(t *testing.T, rest string) {
		const maxDepth = 4
		members := []jsonscan.Member{{Key: "value", Value: new(jsonscan.Span)}, {Key: "text", Text: new([]byte)}}
		nested := jsonscan.Member{Key: "members", Members: members, Value: new(jsonscan.Span)}
		items := jsonscan.Member{Key: "items", Items: &nested}
		locator := jsonscan.Locator{MaxDepth: maxDepth, Members: append(members, nested, items)}
		object := "{" + strings.TrimPrefix(rest, "{")
		if got, want := locator.Locate([]byte(object)), jsonscan.Check(object, maxDepth); !errors.Is(got, want) {
			t.Errorf("%q: Locate gives %v, and Check %v", object, got, want)
		}
	})
}
