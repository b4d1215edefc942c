package ir

import "github.com/tidwall/gjson"

// IsLine reports whether a JSON record is a line of the IR.
func IsLine(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "change":
		return record.Get("op").Exists()
	case "proposal", "note", "problem", "meta", "end":
		return record.Get("source").Exists() || record.Get("turn").Exists()
	}
	return false
}
