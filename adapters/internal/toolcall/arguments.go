package toolcall

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// No tool has this many arguments, and checking more for repeats would be slow.
const maxArguments = 256

type argument struct {
	key   string
	value gjson.Result
}

type arguments []argument

func (r *reading) object(value gjson.Result) arguments {
	args := make(arguments, 0, 4)
	for name, member := range value.All() {
		key := name.Str
		if earlier := args.get(key); earlier.Exists() && earlier.Raw != member.Raw {
			r.fail(key + " is given twice, with different values")
		}
		if args = append(args, argument{key, member}); len(args) == maxArguments {
			break
		}
	}
	return args
}

// get returns the first argument that has one of the names.
func (args arguments) get(names ...string) gjson.Result {
	for _, a := range args {
		if slices.Contains(names, a.key) && a.value.Type != gjson.Null {
			return a.value
		}
	}
	return gjson.Result{}
}

func (args arguments) text(names ...string) string { return jsonscan.Text(args.get(names...)) }

// need returns a string argument that must be there, though it may be empty.
func (r *reading) need(args arguments, names ...string) string {
	value := args.get(names...)
	if value.Type != gjson.String {
		r.fail("it has no string " + names[0])
	}
	return jsonscan.Text(value)
}
