package document

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// toFrontmatter writes fields that were read from TOML or JSON as YAML between fences.
// It is exact if YAML 1.1, YAML 1.2 and a reader that keeps scalars as text all get the same values from it.
func toFrontmatter(fields *Value, lineEnd string) (converted string, exact bool) {
	if !fields.Is(Map) || !isPortable(fields, 0) {
		return "", false
	}
	var block strings.Builder
	for i := range fields.Items {
		field := &fields.Items[i]
		block.WriteString(spellKey(field.Key) + ": " + flowYAML(field) + lineEnd)
	}
	// Reading it back finds what only YAML limits, such as the length of a key.
	read, unportable, problem := readYAML(block.String(), source.Span{End: block.Len()})
	if problem != nil || unportable != nil {
		return "", false
	}
	exact = len(fields.Items) == 0 || reflect.DeepEqual(read.Data(), fields.Data())
	return fence + lineEnd + block.String() + fence + lineEnd, exact
}

func flowYAML(v *Value) string {
	parts := make([]string, len(v.Items))
	for i := range v.Items {
		parts[i] = flowYAML(&v.Items[i])
		if v.Kind == Map {
			parts[i] = Quote(v.Items[i].Key) + ": " + parts[i]
		}
	}
	switch {
	case v.Kind == Null:
		return "null"
	case v.Kind == List:
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Kind == Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Style == Plain:
		return v.Text
	default:
		return Quote(v.Text)
	}
}

// spellKey quotes a key that some reader would take for a number, a date or a boolean.
func spellKey(key string) string {
	booleans := []string{"true", "false", "yes", "no", "on", "off", "y", "n"}
	startsWithLetter := strings.IndexFunc(key, unicode.IsLetter) == 0
	if !startsWithLetter || slices.Contains(booleans, strings.ToLower(key)) {
		return Quote(key)
	}
	return spell(key, Plain)
}

// isPortable reports whether each scalar that is no string can be written in YAML just as it is.
func isPortable(v *Value, depth int) bool {
	if v.Kind == Text && v.Style == Plain {
		return v.Text == "true" || v.Text == "false" || isPortableNumber(v.Text) || isPortableDate(v.Text)
	}
	for i := range v.Items {
		if depth == MaxDepth || !isPortable(&v.Items[i], depth+1) {
			return false
		}
	}
	return true
}

// isPortableNumber accepts a number that is written as a reader would print it. 1.10, 0x10 and 1e3 are not:
// as text they are other values, and YAML 1.1 does not take the last for a number.
func isPortableNumber(text string) bool {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return text == strconv.FormatInt(whole, 10)
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.Contains(text, ".") {
		return false
	}
	printed := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(printed, ".") {
		printed += ".0"
	}
	return text == printed
}

// isPortableDate accepts a date, with or without a time. YAML has no time of day: 1.1 reads 10:30:00 as a number.
func isPortableDate(text string) bool {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339} {
		if date, err := time.Parse(layout, text); err == nil {
			return date.Year() > 0 // Python has no year 0
		}
	}
	return false
}
