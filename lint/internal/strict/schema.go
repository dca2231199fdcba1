package strict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
)

// kindOfType maps the names that JSON Schema has for types.
var kindOfType = map[string]document.Kind{"string": document.Text, "array": document.List, "object": document.Map}

// Validate refuses a file that breaks its JSON Schema. The "title" beside an "enum" names its values in a message.
func (r *Reader) Validate(fileSchema *jsonschema.Schema, root *document.Value) {
	violations := schema.Validate(fileSchema, root, root.Data())
	if len(violations) == 0 {
		return
	}
	// A missing key is often a misspelt one, and the complaint about the spelling says more.
	for _, violation := range violations {
		if violation.Missing == "" {
			r.failViolation(fileSchema, violation)
			return
		}
	}
	r.FailMissing(violations[0].Value, violations[0].Missing)
}

func (r *Reader) failViolation(fileSchema *jsonschema.Schema, violation schema.Violation) {
	value := violation.Value
	part := partAt(fileSchema, violation.Path)
	switch {
	case violation.Keyword == "additionalProperties":
		known := slices.Sorted(maps.Keys(part.Properties))
		r.Fail(value.KeySpan, "%s", lint.Unknown("key", value.Key, known))
	case violation.Keyword == "enum":
		r.Fail(value.Place(), "%s", lint.Unknown(cmp.Or(part.Title, "value"), value.Text, namesOf(part.Enum)))
	case violation.Keyword == "type" && len(part.Types) > 0:
		r.FailKind(value, kindOfType[part.Types[0]])
	case value.Blank():
		r.FailKind(value, document.Text)
	case value.Kind == document.Text:
		r.Fail(value.Place(), "%s is not valid here: %s", lint.Quote(value.Text), violation.Message)
	default:
		r.Fail(value.Place(), "%s is not valid: %s", violation.Field(), violation.Message)
	}
}

// partAt returns the part of a schema that describes the value at a path.
// For a key that is not allowed, that is the part for its mapping.
func partAt(part *jsonschema.Schema, path []string) *jsonschema.Schema {
	for part.Ref != nil {
		part = part.Ref
	}
	if len(path) == 0 {
		return part
	}
	otherKeys, _ := part.AdditionalProperties.(*jsonschema.Schema)
	inner := cmp.Or(part.Properties[path[0]], otherKeys, part.Items2020)
	if inner == nil {
		return part
	}
	return partAt(inner, path[1:])
}

func namesOf(enum []any) []string {
	names := make([]string, len(enum))
	for i, value := range enum {
		names[i] = fmt.Sprint(value)
	}
	return names
}
