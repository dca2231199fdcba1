// Package schema validates frontmatter against JSON Schemas, and says where each fault stands.
package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// absent reports whether Wisk takes a field for unset. Null in place of a list is not: it crashes the runtime.
func absent(value *document.Value, field *assets.Schema) bool {
	return value.Blank() && (value == nil || value.Kind != document.Null || !field.IsList())
}

// jsonTypes holds JSON Schema's name for each kind of value.
var jsonTypes = [...]string{
	document.Null: "null",
	document.Text: "string",
	document.List: "array",
	document.Map:  "object",
}

// accepts interprets a built-in schema without building JSON values or errors. It only says yes or no:
// jsonschema explains what it refuses, and a property test holds the two to the same verdict.
func accepts(s *assets.Schema, v *document.Value, root *assets.Schema) bool {
	if s == nil {
		return true
	}
	if s.Type != nil && !slices.Contains(s.Type, jsonTypes[v.Kind]) {
		return false
	}
	if s.Enum != nil && (v.Kind != document.Text || !slices.Contains(s.Enum, v.Text)) {
		return false
	}
	switch v.Kind {
	case document.Text:
		return acceptsText(s, v.Text)
	case document.List:
		return acceptsList(s, v, root)
	case document.Map:
		return acceptsMapping(s, v, root)
	default:
		return true
	}
}

func acceptsText(s *assets.Schema, text string) bool {
	if s.Pattern != "" && !compiledPattern(s.Pattern).MatchString(text) {
		return false
	}
	return s.Format == "" || isTimestamp(text)
}

// IsBoolean reports whether a field of a built-in type takes true and false, and no free text.
func IsBoolean(field *assets.Schema) bool {
	takes := func(text string) bool { return accepts(field, &document.Value{Kind: document.Text, Text: text}, nil) }
	return takes("true") && takes("false") && !takes("maybe")
}

func acceptsList(s *assets.Schema, v *document.Value, root *assets.Schema) bool {
	for i := range v.Items {
		if !accepts(s.Items, &v.Items[i], root) {
			return false
		}
	}
	return len(v.Items) >= s.MinItems
}

func acceptsMapping(s *assets.Schema, v *document.Value, root *assets.Schema) bool {
	for _, key := range s.Required {
		if value := v.Get(key); value.Blank() && absent(value, root.Properties[key]) {
			return false
		}
	}
	for i := 0; i < len(v.Items) && s.Properties != nil; i++ {
		value := &v.Items[i]
		if field := s.Properties[value.Key]; field != nil && !absent(value, field) && !accepts(field, value, root) {
			return false
		}
	}
	holds := func(part *assets.Schema) bool { return accepts(part, v, root) }
	for _, part := range s.AllOf {
		if !holds(part) {
			return false
		}
	}
	switch {
	case s.AnyOf != nil && !slices.ContainsFunc(s.AnyOf, holds):
		return false
	case s.If == nil:
		return true
	case holds(s.If):
		return holds(s.Then)
	default:
		return holds(s.Else)
	}
}

var patterns parallel.Memo[string, *regexp.Regexp]

func compiledPattern(pattern string) *regexp.Regexp {
	return patterns.Get(pattern, func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isTimestamp(text string) bool {
	_, valid := ParseTime(strings.TrimSpace(text))
	return valid
}
