package adapters

import (
	"encoding/json"

	"github.com/inlay/inlay/adapters/internal/toolcall"
)

// ToolDefinitions returns edit tools to offer a model, as a JSON list. Each has a
// name, a description, and as "parameters" the JSON Schema of its arguments. They
// are made from the table that reads tool calls, so every call that fits one is read.
func ToolDefinitions() string {
	text, _ := json.MarshalIndent(toolcall.Definitions(), "", "  ") // it holds only strings, lists and maps
	return string(text) + "\n"
}
