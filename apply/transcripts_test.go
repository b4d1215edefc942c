package apply_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/inlay/inlay/apply"
)

func TestAReportNamesTheCallOfEachFinding(t *testing.T) {
	const reply = `{"type":"message","stop_reason":"tool_use","content":[
		{"type":"tool_use","id":"miss","name":"Edit","input":{"file_path":"f","old_string":"z","new_string":"y"}},
		{"type":"tool_use","id":"bad","name":"Edit","input":{"file_path":"f"}},
		{"type":"tool_use","id":"run","name":"Bash","input":{"command":"make"}}]}`
	tree := fstest.MapFS{"f": {Data: []byte("a\n")}}
	report, _ := apply.Stream(t.Context(), strings.NewReader(reply), apply.Options{Tree: tree})
	var got []string
	for _, p := range report.Problems {
		got = append(got, p.CallID)
	}
	for _, p := range report.Proposals {
		got = append(got, p.CallID)
	}
	if got := strings.Join(got, " "); got != "miss bad run" {
		t.Errorf("got %q", got)
	}
}
