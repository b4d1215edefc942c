package unwrap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

func typeIs(record gjson.Result, types ...string) bool {
	return slices.Contains(types, record.Get("type").Str)
}

func has(record gjson.Result, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return record.Get(path).Exists() })
}

func firstKey(record gjson.Result) string {
	for key := range record.KeysRaw() {
		return key
	}
	return ""
}

// rare is Get for a key that most records lack. A search for its name costs far
// less than a walk through the record.
func rare(record gjson.Result, path string) gjson.Result {
	// The key's last word starts with a byte that text has few of, which makes the search quick.
	word := len(path) - 1
	for word > 0 && path[word] >= 'a' && path[word-1] != '.' {
		word--
	}
	if !strings.Contains(record.Raw, path[word:]+`"`) {
		return gjson.Result{}
	}
	return record.Get(path)
}

// each visits the members of an array. gjson would take anything else for an array of itself.
func each(array gjson.Result, visit func(gjson.Result)) {
	if array.IsArray() {
		array.ForEach(func(_, member gjson.Result) bool {
			visit(member)
			return true
		})
	}
}

// folderText returns a recorded folder, in which half of a surrogate pair stays invalid.
func folderText(value gjson.Result) string {
	if value.Type != gjson.String {
		return ""
	}
	return jsonscan.Text(value)
}

// errorText words a provider's error, which is a string or an object.
func errorText(value gjson.Result) string {
	return strings.TrimRight(cmp.Or(value.Get("message").Str, value.Get("error.message").Str, value.String()), ". ")
}
