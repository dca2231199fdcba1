package document

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Kind is the shape of a Value.
type Kind uint8

// The kinds of Value. In YAML every scalar but null is Text, as it is for Wisk: 1.10 stays "1.10".
const (
	Null Kind = iota
	Text
	List
	Map
)

// Style is how a value is written, which an edit has to follow.
type Style uint8

// The styles of Value.
const (
	// Plain is an unquoted scalar (in JSON: a number or a boolean), or a block list or mapping.
	Plain Style = iota
	DoubleQuoted
	SingleQuoted
	// Block is a | or > scalar.
	Block
	// Flow is a list in brackets or a mapping in braces.
	Flow
	// Shared is an alias, or a value with an anchor or a tag. Editing it could change other values.
	Shared
)

// Value is a parsed value with its place in the file. Its methods accept nil, which is an absent value.
type Value struct {
	// Key and KeySpan are set on the items of a Map.
	Key     string
	KeySpan source.Span
	Text    string
	Items   []Value
	Span    source.Span
	Kind    Kind
	Style   Style
	// byKey is set on a Map with many items, so that asking for each of them does not take quadratic time.
	byKey map[string]*Value
}

// Get returns the value of a key, or nil.
func (v *Value) Get(key string) *Value {
	if v == nil || v.Kind != Map {
		return nil
	}
	if v.byKey != nil {
		return v.byKey[key]
	}
	for i := range v.Items {
		if v.Items[i].Key == key {
			return &v.Items[i]
		}
	}
	return nil
}

// indexKeys makes Get fast in all the large mappings of a value.
func (v *Value) indexKeys() {
	const mostSearched = 64
	if v.Kind == Map && len(v.Items) > mostSearched {
		v.byKey = make(map[string]*Value, len(v.Items))
	}
	for i := range slices.Backward(v.Items) {
		item := &v.Items[i]
		if v.byKey != nil {
			v.byKey[item.Key] = item
		}
		if len(item.Items) > 0 {
			item.indexKeys()
		}
	}
}

// String returns the text of a scalar, and "" for anything else.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// Is reports whether the value is present and of that kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Blank reports whether the value is absent, null or only white space.
func (v *Value) Blank() bool {
	return v == nil || v.Kind == Null || v.Kind == Text && strings.TrimSpace(v.Text) == ""
}

// Unset reports whether the value is blank or an empty list.
func (v *Value) Unset() bool { return v.Blank() || v.Kind == List && len(v.Items) == 0 }

// Each returns a list's items, or the value itself as a list of one.
func (v *Value) Each() []Value {
	switch {
	case v.Blank():
		return nil
	case v.Kind == List:
		return v.Items
	default:
		return []Value{*v}
	}
}

// Place returns the span to show for the value: its key, if nothing is written after that.
func (v *Value) Place() source.Span {
	if v.Span.Start == v.Span.End && v.Key != "" {
		return v.KeySpan
	}
	return v.Span
}

// Data returns the value as maps, slices, strings and nil.
func (v *Value) Data() any {
	switch {
	case v.Is(Text):
		return v.Text
	case v.Is(List):
		items := make([]any, len(v.Items))
		for i := range v.Items {
			items[i] = v.Items[i].Data()
		}
		return items
	case v.Is(Map):
		fields := make(map[string]any, len(v.Items))
		for i := range v.Items {
			fields[v.Items[i].Key] = v.Items[i].Data()
		}
		return fields
	default:
		return nil
	}
}

// Canonical returns one spelling for all the ways to write a value: flow YAML with sorted keys.
// An unset value is "".
func (v *Value) Canonical() string {
	if v.Unset() {
		return ""
	}
	if v.Kind == Text {
		return Quote(v.Text)
	}
	var parts []string
	for i := range v.Items {
		switch item := &v.Items[i]; {
		case v.Kind == List:
			parts = append(parts, item.Canonical())
		case !item.Unset():
			parts = append(parts, Quote(item.Key)+": "+item.Canonical())
		}
	}
	if v.Kind == List {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ", ") + "}"
}
