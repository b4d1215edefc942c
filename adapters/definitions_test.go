package adapters_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters"
)

// sampleOf returns JSON that fits a schema, with all of its properties.
func sampleOf(name string, schema gjson.Result) string {
	switch schema.Get("type").Str {
	case "object":
		var members []string
		for key, property := range schema.Get("properties").Map() {
			members = append(members, fmt.Sprintf("%q:%s", key, sampleOf(key, property)))
		}
		return "{" + strings.Join(members, ",") + "}"
	case "array":
		return "[" + sampleOf(name, schema.Get("items")) + "]"
	case "boolean":
		return "true"
	}
	return fmt.Sprintf("%q", name)
}

func TestACallThatFitsADefinitionIsRead(t *testing.T) {
	definitions := gjson.Parse(adapters.ToolDefinitions()).Array()
	if len(definitions) != 5 || !json.Valid([]byte(adapters.ToolDefinitions())) {
		t.Fatalf("the definitions are:\n%s", adapters.ToolDefinitions())
	}
	for _, d := range definitions {
		body := fmt.Sprintf(`{"type":"message","role":"assistant","stop_reason":"tool_use",`+
			`"content":[{"type":"tool_use","id":"1","name":%s,"input":%s}]}`,
			d.Get("name").Raw, sampleOf("", d.Get("parameters")))
		changes := 0
		for e := range adapters.Read("-", strings.NewReader(body), adapters.Options{}) {
			if e.Problem != nil {
				t.Errorf("%s: %v", body, e.Problem)
			}
			if e.Change != nil {
				changes++
			}
		}
		if changes != 1 {
			t.Errorf("%s gives %d changes", body, changes)
		}
	}
}
