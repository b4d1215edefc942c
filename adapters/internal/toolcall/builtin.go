package toolcall

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// BuiltIn returns the tool and the input of an item of OpenAI's Responses API that calls one of
// the API's own tools. Such an item has a type of its own, and no name.
func BuiltIn(item gjson.Result) (name, input string, ok bool) {
	switch item.Get("type").Str {
	case "apply_patch_call":
		return "apply_patch", `{"operation":` + cmp.Or(item.Get("operation").Raw, "null") + `}`, true
	case "local_shell_call":
		return "local_shell", item.Get("action").Raw, true
	case "shell_call":
		return "shell", item.Get("action").Raw, true
	}
	return "", "", false
}
