package unwrap

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

func typeIs(record gjson.Result, types ...string) bool {
	return slices.Contains(types, record.Get("type").Str)
}

// has reports whether record has any of the paths.
func has(record gjson.Result, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return record.Get(path).Exists() })
}

// isSet reports whether a value is there, and is neither null nor false.
func isSet(value gjson.Result) bool { return value.Type != gjson.Null && value.Type != gjson.False }

func firstKey(record gjson.Result) string {
	for key := range record.KeysRaw() {
		return key
	}
	return ""
}

// getRare is Get for a key that most records lack. A search for its name costs far
// less than a walk through the record.
func getRare(record gjson.Result, path string) gjson.Result {
	key := path[strings.LastIndexByte(path, '.')+1:]
	if !strings.Contains(record.Raw, key) {
		return gjson.Result{}
	}
	return record.Get(path)
}

// mentions reports whether a key or a string anywhere in record ends in word. It is a quick
// way to rule out a long record, where a lookup would walk through all of it.
func mentions(record gjson.Result, word string) bool {
	return strings.Contains(record.Raw, word+`"`)
}

// A wanted is a member that pick looks for, and where to store it.
type wanted struct {
	key   string
	value *gjson.Result
}

// pick finds several members of an object in one walk, where a Get for each would pass its long values again.
func pick(object gjson.Result, members ...wanted) {
	object.ForEach(func(key, value gjson.Result) bool {
		for _, member := range members {
			if member.key == key.Str && !member.value.Exists() {
				*member.value = value
			}
		}
		return true
	})
}

// each visits the members of an array, and nothing for another value, which gjson would visit itself.
func each(array gjson.Result, visit func(gjson.Result)) {
	if array.IsArray() {
		array.ForEach(func(_, member gjson.Result) bool {
			visit(member)
			return true
		})
	}
}

// folderText returns a recorded folder, or "" if value is no string. Half of a surrogate pair
// comes back as invalid UTF-8, so that no edit goes to a path that was guessed.
func folderText(value gjson.Result) string {
	if value.Type != gjson.String {
		return ""
	}
	return jsonscan.Text(value)
}

// timeOf reads a recorded time: a text, or a number of seconds or milliseconds since 1970.
// It returns zero for anything else.
func timeOf(value gjson.Result) time.Time {
	const firstMilliseconds, lastMilliseconds = 1e11, 1e14 // the years 1973 and 5138
	switch {
	case value.Type == gjson.String:
		return parseTime(value.Str)
	case value.Num <= 0 || value.Num > lastMilliseconds:
		return time.Time{}
	case value.Num < firstMilliseconds:
		return time.UnixMilli(int64(value.Num * 1000)).UTC()
	}
	return time.UnixMilli(value.Int()).UTC()
}

// parseTime reads RFC 3339. A time without a zone is taken as UTC, so that it is the same on every machine.
func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if when, err := time.Parse(layout, text); err == nil {
			return when.UTC()
		}
	}
	return time.Time{}
}

// errorText returns the message of a provider's error, which is a string or an object.
func errorText(value gjson.Result) string {
	message := cmp.Or(value.Get("message").Str, value.Get("error.message").Str,
		value.Get("status_msg").Str, value.String())
	return strings.TrimRight(message, ". ")
}

// failureOf returns the error in a record that holds no part of a reply, or a value that is not set.
func failureOf(record gjson.Result) gjson.Result {
	for _, path := range []string{"error", "errors.0", "error_message", "error_msg", "detail"} {
		if failure := record.Get(path); isFailure(failure) {
			return failure
		}
	}
	if key := firstKey(record); isException(key) {
		return record.Get(gjson.Escape(key))
	}
	isCodeAndMessage := record.Get("message").Str != "" && isFailure(record.Get("code"))
	if isErrorObject(record) || typeIs(record, "error") || isCodeAndMessage {
		return record
	}
	return gjson.Result{}
}

// isFailure reports whether the value of an error member says that there is one.
func isFailure(value gjson.Result) bool {
	return isSet(value) && value.Raw != `""` && value.Raw != "{}" && value.Raw != "0"
}
