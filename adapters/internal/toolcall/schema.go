package toolcall

import "slices"

// A Definition describes a tool to a model, as a provider's API takes it.
type Definition struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  Schema `json:"parameters"`
}

// A Schema is the part of JSON Schema that a tool's arguments need.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
}

// offered are the tools that a model is told of. The table's other rows do the same under other names.
var offered = []string{"write_file", "edit", "multi_edit", "delete_file", "move_file"}

var schemaTypes = map[Type]string{
	String: "string", Boolean: "boolean", Integer: "integer", Object: "object", List: "array", Words: "string",
}

// Definitions returns the tools to offer a model, made from the table that reads their calls.
func Definitions() []Definition {
	var definitions []Definition
	for _, tool := range tools() {
		if name := tool.Names[0]; slices.Contains(offered, name) {
			definitions = append(definitions, Definition{name, tool.Description, objectSchema(tool.Arguments)})
		}
	}
	return definitions
}

func objectSchema(arguments []Argument) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, a := range arguments {
		// The other optional arguments are read only because some agents send them.
		if !a.Required && a.Meaning != Path && a.Meaning != All {
			continue
		}
		property := Schema{Type: schemaTypes[a.Type], Description: a.Description}
		if a.Type == List {
			property.Items = new(objectSchema(a.Members))
		}
		object.Properties[a.Names[0]] = property
		if a.Required {
			object.Required = append(object.Required, a.Names[0])
		}
	}
	return object
}
