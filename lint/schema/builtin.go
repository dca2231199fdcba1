package schema

import (
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
)

var builtin = sync.OnceValue(func() map[string]func() *jsonschema.Schema {
	compilers := map[string]func() *jsonschema.Schema{}
	for _, name := range assets.TypeNames() {
		compilers[name] = sync.OnceValue(func() *jsonschema.Schema { return MustCompile(assets.TypeSchema(name)) })
	}
	return compilers
})

// Check validates the frontmatter of a record of a Wisk type.
func Check(definition *assets.Schema, front *document.Value) []Violation {
	if accepts(definition, front, definition) {
		return nil
	}
	return explain(definition, front)
}

// Fits reports whether a field of a Wisk type would take a value.
func Fits(definition *assets.Schema, key string, value *document.Value) bool {
	return accepts(definition.Properties[key], value, definition)
}

func explain(definition *assets.Schema, front *document.Value) []Violation {
	data := map[string]any{}
	for i := range front.Items {
		value := &front.Items[i]
		if field := definition.Properties[value.Key]; field != nil && value.Key != "type" && !absent(value, field) {
			data[value.Key] = value.Data()
		}
	}
	return Validate(builtin()[definition.Title](), front, data)
}

// Condition returns when the field of a Missing violation is required, such as "once it is archived"; "" if always.
func Condition(definition *assets.Schema, violation Violation) string {
	for i, part := range definition.AllOf {
		if strings.HasPrefix(violation.Location, fmt.Sprintf("/allOf/%d/", i)) {
			return part.Description
		}
	}
	return ""
}
