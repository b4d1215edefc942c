package changefile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/adapters/internal/jsonscan"
	"github.com/inlay/inlay/parse/change"
)

// A property is an index into propertyNames.
type property int

const (
	filePath property = iota
	fileName
	operation
	content
	search
	replacement
	lineNumber
	startLine
	endLine
	encoding
	createIfMissing
	backup
	overwrite
	description
	sequential
	followUp
)

var propertyNames = [...]string{
	"filePath", "fileName", "operation", "content", "search", "replacement", "lineNumber", "startLine", "endLine",
	"encoding", "createIfMissing", "backup", "overwrite", "description", "sequential", "prompt",
}

// editPropertyNames are the names that only an edit has, unlike "description" and those after it.
var editPropertyNames = propertyNames[:description]

type properties struct {
	values [len(propertyNames)]string
	given  [len(propertyNames)]bool
	all    change.Attributes // known or not, for a proposal
	wrong  *change.Problem   // the first value that could not be used
}

type payload struct {
	properties
	action             string
	hasAction, hasList bool
	hasConversation    bool // it has a member that would hold a model's reply
}

// describesEdit reports whether p names a file, and text to put in it.
func (p *payload) describesEdit() bool {
	editsLines := p.has(operation) && p.has(startLine)
	changesText := p.has(content) || p.has(replacement) || editsLines
	return changesText && p.path() != ""
}

func malformed(format string, args ...any) *change.Problem {
	return change.Problemf(change.Malformed, format, args...)
}

// read fills p from an object and the items of its property list, and returns the first thing that was wrong.
func (p *payload) read(object gjson.Result, items []string) (problem *change.Problem) {
	*p = payload{properties: properties{all: p.all[:0]}}
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case oneOf(key.Str, "action"):
			if p.hasAction && !strings.EqualFold(p.action, value.Str) {
				problem = malformed("the payload has two actions; keep one")
			}
			p.action = value.Str
			p.hasAction = true
		case oneOf(key.Str, "properties") && value.IsArray():
			p.hasList = true
		case oneOf(key.Str, "messages", "completion", "response"):
			p.hasConversation = true
		case oneOf(key.Str, "sequential", "prompt"):
			problem = cmp.Or(problem, p.set(key.Str, value))
		}
		return true
	})
	for _, item := range items {
		problem = cmp.Or(problem, p.add(gjson.Parse(item)))
	}
	if !p.hasList {
		problem = malformed(`the payload has no property list; add "properties": [{"name": ..., "value": ...}, ...]`)
	}
	return problem
}

// add takes one {"name": ..., "value": ...} item.
func (p *properties) add(item gjson.Result) (problem *change.Problem) {
	var name, value gjson.Result
	for key, member := range item.All() {
		var into *gjson.Result
		switch {
		case oneOf(key.Str, "name"):
			into = &name
		case oneOf(key.Str, "value"):
			into = &value
		default:
			continue
		}
		if into.Exists() && into.Raw != member.Raw {
			problem = malformed("a property has two different %ss; keep one", strings.ToLower(key.Str))
		}
		*into = member
	}
	if name.Type != gjson.String {
		return malformed(`a property has no name; write each as {"name": ..., "value": ...}`)
	}
	return cmp.Or(problem, p.set(name.Str, value))
}

func (p *properties) set(name string, value gjson.Result) *change.Problem {
	text := jsonscan.Text(value)
	p.all = append(p.all, change.Attribute{Name: name, Value: text})
	i := property(indexOf(name, propertyNames[:]))
	switch {
	case i < 0 || value.Type == gjson.Null:
	case i == sequential:
		if value.IsObject() {
			return p.set("prompt", value.Get("prompt"))
		}
		p.values[sequential] = value.String()
	case value.Type == gjson.JSON:
		return malformed("the value of %s is an object or a list; give it as a string", name)
	case i == followUp:
		p.values[i] = cmp.Or(text, p.values[i])
	case p.given[i] && p.values[i] != text:
		return malformed("%s is given twice, with different values; keep one", name)
	default:
		p.values[i] = text
		p.given[i] = true
	}
	return nil
}

func (p *properties) has(name property) bool { return p.values[name] != "" }

// meta says what is to follow. Being sequential needs no prompt.
func (p *properties) meta() change.Meta {
	return change.Meta{FollowUp: p.values[followUp], More: strings.EqualFold(p.values[sequential], "true")}
}

// path joins filePath and fileName. Models often give the whole path in either one.
func (p *properties) path() string {
	folder := strings.ReplaceAll(p.values[filePath], `\`, "/")
	name := strings.ReplaceAll(p.values[fileName], `\`, "/")
	path := strings.TrimSuffix(folder, "/") + "/" + name
	isCurrentFolder := folder == "." || folder == "./"
	switch {
	case name == "" || folder == name || strings.HasSuffix(folder, "/"+name):
		path = folder
	case folder == "":
		path = name
	case isCurrentFolder && strings.HasPrefix(name, "/"): // stays absolute, to be refused as that
		path = name
	}
	return strings.TrimPrefix(path, "./")
}

func (p *properties) fail(format string, args ...any) {
	p.wrong = cmp.Or(p.wrong, malformed(format, args...))
}

// text returns a text that the operation needs. It may be empty, unless the text
// went into the other field by mistake.
func (p *properties) text(name, other property) string {
	switch {
	case !p.has(name) && p.has(other):
		p.fail("the operation needs %s, but the text is in %s; move it", propertyNames[name], propertyNames[other])
	case !p.given[name]:
		p.fail("the operation needs the property %s; add it", propertyNames[name])
	}
	return p.values[name]
}

func (p *properties) number(name property) int {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(p.values[name]), ".0"))
	if err != nil {
		p.fail("%s is %q, which is not a whole number; give a line number, counted from 1",
			propertyNames[name], p.values[name])
	}
	return n
}

func (p *properties) flag(name property) bool {
	value := strings.TrimSpace(p.values[name])
	if !oneOf(value, "", "true", "false") {
		p.fail("%s is %q; give true or false", propertyNames[name], value)
	}
	return oneOf(value, "true")
}

func (p *payload) change() (change.Change, *change.Problem) {
	c := change.Change{
		Path: p.path(), Summary: p.values[description], Encoding: strings.TrimSpace(p.values[encoding]),
		Create: p.flag(createIfMissing), Backup: p.flag(backup), Standalone: true,
	}
	if c.Path == "" {
		p.fail("the payload names no file; give filePath and fileName")
	}
	if oneOf(p.action, "create_file") {
		c.Op = change.Write
		c.Content = p.text(content, replacement)
		c.Create = true
		c.Exclusive = !p.flag(overwrite)
		return c, p.wrong
	}
	switch op := strings.ToLower(strings.TrimSpace(p.values[operation])); op {
	case "replace_all":
		c.Op = change.Write
		c.Content = p.text(content, replacement)
	case "append", "prepend":
		c.Op = change.Op(op)
		c.Content = p.text(content, replacement)
	case "insert_at_line":
		c.Op = change.Insert
		c.Content = p.text(content, replacement)
		c.Start = p.number(lineNumber)
	case "delete_lines":
		c.Op = change.DeleteLines
		c.Start = p.number(startLine)
		c.End = p.number(endLine)
	case "replace_text":
		c.Op = change.Replace
		c.Place = change.Every
		c.Old = p.values[search]
		c.New = p.text(replacement, content)
		if c.Old == "" {
			p.fail("search is empty, so it names no place; give the text to replace")
		}
	default:
		p.fail("the operation is %q; "+
			"give replace_all, append, prepend, replace_text, insert_at_line or delete_lines", op)
	}
	return c, p.wrong
}
