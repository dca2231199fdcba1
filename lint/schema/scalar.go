package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Typed returns a value as JSON data in which the unquoted numbers and booleans are such.
func Typed(value *document.Value) any { return toData(value, isUnquoted) }

func isUnquoted(scalar *document.Value) bool {
	return scalar.Style == document.Plain || scalar.Style == document.Shared
}

func toData(value *document.Value, isTyped func(*document.Value) bool) any {
	switch {
	case value.Is(document.List):
		items := make([]any, len(value.Items))
		for i := range items {
			items[i] = toData(&value.Items[i], isTyped)
		}
		return items
	case value.Is(document.Map):
		fields := make(map[string]any, len(value.Items))
		for i := range value.Items {
			fields[value.Items[i].Key] = toData(&value.Items[i], isTyped)
		}
		return fields
	case value.Is(document.Text) && isTyped(value):
		return scalarData(value.Text)
	default:
		return value.Data()
	}
}

// scalarData returns the number or boolean that a text spells, or else the text.
func scalarData(text string) any {
	const longestNumber = 64
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return strings.EqualFold(text, "true")
	}
	if len(text) > longestNumber || strings.Trim(text, "0123456789+-.eE") != "" {
		return text
	}
	// ParseFloat refuses the huge exponents that would make jsonschema's exact arithmetic hang.
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || number == 0 && strings.ContainsAny(text, "eE"):
		return text
	case json.Valid([]byte(text)):
		return json.Number(text)
	default: // such as +5, 09 or .5
		return json.Number(strconv.FormatFloat(number, 'g', -1, 64))
	}
}

// validateEitherWay lets each scalar be the text or the number or boolean that it spells, whichever the
// schema asks for at its place: OKF has only text, and Wisk quotes every number when it rewrites a file.
// Where the schema asks for both or neither, the record passes if those scalars do as text or as numbers.
func validateEitherWay(schema *jsonschema.Schema, front *document.Value) []Violation {
	wishes := map[*document.Value]wish{}
	collectWishes([]*jsonschema.Schema{schema}, front, wishes)
	validate := func(whenOpen func(*document.Value) bool) []Violation {
		return Validate(schema, front, toData(front, func(scalar *document.Value) bool {
			if w := wishes[scalar]; w.text != w.typed {
				return w.typed
			}
			return whenOpen(scalar)
		}))
	}
	always := func(*document.Value) bool { return true }
	never := func(*document.Value) bool { return false }
	violations := validate(always)
	if violations == nil || validate(never) == nil || validate(isUnquoted) == nil {
		return nil
	}
	return violations
}

// wish says which readings of a scalar some part of a schema has a use for.
type wish struct{ text, typed bool }

func collectWishes(schemas []*jsonschema.Schema, value *document.Value, into map[*document.Value]wish) {
	schemas = withBranches(schemas)
	if value.Kind == document.Text {
		into[value] = wishOf(schemas, value.Text)
	}
	for i := 0; schemas != nil && i < len(value.Items); i++ {
		var inner []*jsonschema.Schema
		for _, s := range schemas {
			inner = append(inner, ofChild(s, value, i)...)
		}
		collectWishes(inner, &value.Items[i], into)
	}
}

// withBranches adds every schema that may apply to the same value, and drops nil.
func withBranches(pending []*jsonschema.Schema) (all []*jsonschema.Schema) {
	seen := map[*jsonschema.Schema]bool{nil: true}
	for ; len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		if seen[s] {
			continue
		}
		seen[s], all = true, append(all, s)
		pending = append(pending, refsOf(s)...)
		pending = append(pending, branchesOf(s)...)
	}
	return all
}

// refsOf returns the schemas that one refers to.
func refsOf(s *jsonschema.Schema) []*jsonschema.Schema {
	return present(s.Ref, s.RecursiveRef, s.DynamicRef)
}

// present drops nil, and allocates nothing if that is all.
func present(schemas ...*jsonschema.Schema) (found []*jsonschema.Schema) {
	for _, s := range schemas {
		if s != nil {
			found = append(found, s)
		}
	}
	return found
}

// branchesOf returns the parts of a schema that may apply to the same value. Some are nil.
func branchesOf(s *jsonschema.Schema) []*jsonschema.Schema {
	branches := slices.Concat(present(s.Not, s.If, s.Then, s.Else), s.AllOf, s.AnyOf, s.OneOf)
	for _, dependent := range s.DependentSchemas {
		branches = append(branches, dependent)
	}
	for _, dependency := range s.Dependencies {
		branches = append(branches, asSchema(dependency))
	}
	return branches
}

// ofChild returns the parts of a schema that may apply to one item of a list or mapping. Some are nil.
func ofChild(s *jsonschema.Schema, parent *document.Value, index int) []*jsonschema.Schema {
	if parent.Kind == document.Map {
		return ofProperty(s, parent.Items[index].Key)
	}
	return []*jsonschema.Schema{ofItem(s, index), s.Contains}
}

func asSchema(keyword any) *jsonschema.Schema {
	s, _ := keyword.(*jsonschema.Schema)
	return s
}

func ofProperty(s *jsonschema.Schema, key string) (found []*jsonschema.Schema) {
	if named := s.Properties[key]; named != nil {
		found = append(found, named)
	}
	for pattern, matched := range s.PatternProperties {
		if pattern.MatchString(key) {
			found = append(found, matched)
		}
	}
	if found == nil {
		return []*jsonschema.Schema{asSchema(s.AdditionalProperties), s.UnevaluatedProperties}
	}
	return found
}

func ofItem(s *jsonschema.Schema, index int) *jsonschema.Schema {
	prefix, isOlderDraft := s.Items.([]*jsonschema.Schema)
	if !isOlderDraft {
		prefix = s.PrefixItems
	}
	if index < len(prefix) {
		return prefix[index]
	}
	return cmp.Or(s.Items2020, asSchema(s.Items), asSchema(s.AdditionalItems), s.UnevaluatedItems)
}

func wishOf(schemas []*jsonschema.Schema, text string) (w wish) {
	_, isBoolean := scalarData(text).(bool)
	for _, s := range schemas {
		choices := slices.Concat(s.Enum, s.Constant)
		isShaped := s.Pattern != nil || s.MinLength >= 0 || s.MaxLength >= 0
		w.text = w.text || isShaped || slices.Contains(s.Types, "string") || slices.Contains(choices, any(text))
		if isBoolean {
			w.typed = w.typed || slices.Contains(s.Types, "boolean") || slices.ContainsFunc(choices, is[bool])
		} else {
			bounded := cmp.Or(s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum, s.MultipleOf) != nil
			isNumber := slices.Contains(s.Types, "number") || slices.Contains(s.Types, "integer")
			w.typed = w.typed || bounded || isNumber || slices.ContainsFunc(choices, is[json.Number])
		}
	}
	return w
}

func is[T any](value any) bool {
	_, matches := value.(T)
	return matches
}
