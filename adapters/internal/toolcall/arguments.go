package toolcall

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
)

// A member is an argument as a call gives it.
type member struct {
	key    string
	folded string
	value  gjson.Result
}

type members []member

// membersOf returns the members of a JSON object, and nothing for any other value.
func membersOf(object gjson.Result) members {
	if !object.IsObject() {
		return nil
	}
	given := make(members, 0, 4)
	for name, value := range object.All() {
		given = append(given, member{name.Str, fold(name.Str), value})
	}
	return given
}

// get returns the first member that has one of the names and is not null.
func (given members) get(names ...string) gjson.Result {
	for i := range given {
		if m := &given[i]; m.value.Type != gjson.Null && isAmong(m.folded, names) {
			return m.value
		}
	}
	return gjson.Result{}
}

func (given members) has(names ...string) bool { return given.get(names...).Exists() }

func (given members) text(names ...string) string { return jsonscan.Text(given.get(names...)) }

// A value is an argument that has been checked against its declaration.
type value struct {
	key    string // as the call spells it; "" if the argument is not given
	text   string // a String, or a Boolean or Integer in its plain spelling
	number int
	items  []values // of a List, or the one of an Object
}

func (v value) isGiven() bool { return v.key != "" }
func (v value) isTrue() bool  { return v.text == "true" }
func (v value) isFalse() bool { return v.text == "false" }

// values are a call's arguments by their meaning.
type values = *[meanings]value

// A binding is the attempt to fit a call's members to a tool's arguments.
type binding struct {
	maxDepth int
	misfits  int    // how many members and arguments do not fit
	why      string // the first misfit, in words
}

func (b *binding) fail(format string, args ...any) {
	if b.misfits == 0 {
		b.why = fmt.Sprintf(format, args...)
	}
	b.misfits++
}

// bind checks each member against the declared arguments, and those that any tool takes.
func (b *binding) bind(given members, declared, shared []Argument) values {
	bound := new([meanings]value)
	for _, m := range given {
		argument := find(m.folded, declared, shared)
		switch {
		case m.value.Type == gjson.Null: // strict schemas make a model send null for what it leaves out
		case argument != nil:
			b.bindMember(bound, m, argument)
		case !isEmpty(m.value) && !isAmong(m.folded, remarks):
			b.fail("inlay does not understand its argument %.60q", m.key)
		}
	}
	for _, argument := range declared {
		switch {
		case !argument.Required || bound[argument.Meaning].isGiven():
		case argument.Meaning == Path:
			b.fail("it names no file")
		default:
			b.fail("it has no %s", argument.Names[0])
		}
	}
	return bound
}

func find(folded string, lists ...[]Argument) *Argument {
	for _, list := range lists {
		for i := range list {
			if isAmong(folded, list[i].Names) {
				return &list[i]
			}
		}
	}
	return nil
}

// isEmpty reports whether a value says nothing. Models fill the arguments of a tool's other commands so.
func isEmpty(v gjson.Result) bool { return v.Raw == `""` || v.Raw == "[]" }

// spellsNull reports whether a value is how a call written as text leaves out a number or a flag.
func spellsNull(v gjson.Result) bool {
	return v.Type == gjson.String && slices.Contains([]string{"", "null", "None"}, strings.TrimSpace(v.Str))
}

func (b *binding) bindMember(bound values, m member, argument *Argument) {
	if argument.Type != String && spellsNull(m.value) {
		return
	}
	v, ok := b.convert(m.value, argument)
	v.key = m.key
	isAllowed := func(allowed string) bool { return strings.EqualFold(allowed, v.text) }
	earlier := bound[argument.Meaning]
	isRepeated := earlier.isGiven() && argument.Meaning != Fixed
	switch {
	case !ok:
		b.fail("%s is not %s", m.key, argument.Type)
	case argument.Values != nil && !slices.ContainsFunc(argument.Values, isAllowed):
		b.fail("the %s %.60q is not one that inlay applies", m.key, v.text)
	case isRepeated && earlier.key != m.key && isEmpty(m.value):
		return // OpenHands records an empty content beside file_text
	case isRepeated && (earlier.text != v.text || v.items != nil):
		b.fail("%s is given twice, with different values", earlier.key)
	}
	bound[argument.Meaning] = v
}

// convert reads a value as the argument's type, and reports whether it is of that type.
func (b *binding) convert(given gjson.Result, argument *Argument) (value, bool) {
	text := jsonscan.Text(given)
	switch argument.Type {
	case Boolean:
		v := value{text: strings.ToLower(strings.TrimSpace(text))}
		return v, v.isTrue() || v.isFalse()
	case Integer:
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64) // Gemini sends 2 as 2.0
		if err != nil || number != math.Trunc(number) || math.Abs(number) >= math.MaxInt32 {
			return value{}, false
		}
		return value{text: strconv.Itoa(int(number)), number: int(number)}, true
	case Object, List:
		return b.convertObjects(given, argument)
	case Words:
		return value{text: joinWords(given)}, given.Type == gjson.String || given.IsArray()
	default:
		return value{text: text}, given.Type == gjson.String
	}
}

func (b *binding) convertObjects(given gjson.Result, argument *Argument) (value, bool) {
	if given.Type == gjson.String {
		text := jsonscan.Text(given)
		if jsonscan.Check(text, b.maxDepth) != nil {
			return value{}, false
		}
		given = gjson.Parse(text)
	}
	objects := []gjson.Result{given}
	if argument.Type == List && given.IsArray() {
		objects = given.Array()
	}
	v := value{items: make([]values, 0, len(objects))}
	item := binding{maxDepth: b.maxDepth}
	for _, object := range objects {
		if !object.IsObject() {
			return value{}, false
		}
		v.items = append(v.items, item.bind(membersOf(object), argument.Members, anyItemArguments))
		if item.misfits > 0 {
			b.fail("in its %s, %s", argument.Names[0], item.why)
			break
		}
	}
	return v, true
}

// joinWords returns a command that is given as a string, or as a list of words.
func joinWords(command gjson.Result) string {
	if !command.IsArray() {
		return jsonscan.Text(command)
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, jsonscan.Text(word))
	}
	return strings.Join(words, " ")
}
