package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/adrg/frontmatter"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// foreignFrontmatterProblem recognises TOML and JSON frontmatter, which other tools write and OKF does not allow.
func foreignFrontmatterProblem(text string, start int) *Problem {
	first := source.LineAt(text, 0)
	language := map[string]string{"+++": "TOML", "---toml": "TOML", ";;;": "JSON", "---json": "JSON", "{": "JSON"}[strings.TrimSpace(first.Of(text))]
	if language == "" {
		return nil
	}
	problem := &Problem{Span: first, Message: "the frontmatter is " + language + ", and OKF reads only YAML", Help: "write it as YAML between two `---` lines"}
	// The decoders recurse, so depth is bounded before they see the text.
	if len(text) > MaxFrontmatterSize || strings.Count(text, "[")+strings.Count(text, "{") > 10_000 {
		return problem
	}
	fields, body, err := decodeForeign(text[start:])
	if err != nil {
		return problem
	}
	block := source.Span{Start: start, End: len(text) - len(body)}
	if converted, exact := foreignToYAML(fields, block.Of(text), source.LineEnd(text)); exact {
		problem.Fix = []source.Edit{{Span: block, Text: converted}}
	}
	return problem
}

func decodeForeign(text string) (fields map[string]any, body []byte, err error) {
	defer func() {
		// The TOML decoder panics on some malformed input.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	body, err = frontmatter.MustParse(strings.NewReader(text), &fields)
	return fields, body, err
}

// foreignToYAML rewrites decoded fields. It is not exact if a comment or the spelling of a number or date would be lost.
func foreignToYAML(fields map[string]any, original, lineEnd string) (converted string, exact bool) {
	exact = true
	hashes := 0
	var render func(value any) string
	quote := func(text string) string {
		hashes += strings.Count(text, "#")
		return Quote(text)
	}
	spelled := func(spellings ...string) string {
		for _, spelling := range spellings {
			if _, after, found := strings.Cut(original, spelling); found && strings.IndexAny(after, " \t\r\n,]}") == 0 {
				return spelling
			}
		}
		exact = false
		return ""
	}
	list := func(count int, item func(int) string) string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = item(i)
		}
		return strings.Join(parts, ", ")
	}
	render = func(value any) string {
		switch value := value.(type) {
		case nil:
			return "null"
		case string:
			return quote(value)
		case time.Time:
			return spelled(value.Format(time.RFC3339Nano), value.Format(time.DateOnly))
		case []any:
			return "[" + list(len(value), func(i int) string { return render(value[i]) }) + "]"
		case []map[string]any:
			return "[" + list(len(value), func(i int) string { return render(value[i]) }) + "]"
		case map[string]any:
			keys := slices.Sorted(maps.Keys(value))
			return "{" + list(len(keys), func(i int) string { return quote(keys[i]) + ": " + render(value[keys[i]]) }) + "}"
		default:
			return spelled(fmt.Sprint(value))
		}
	}
	firstMention := func(key string) int {
		at := len(original)
		for _, spelling := range []string{"\n" + key + " ", "\n" + key + "=", `"` + key + `":`} {
			if found := strings.Index(original, spelling); found >= 0 {
				at = min(at, found)
			}
		}
		return at
	}
	order := map[string]int{}
	for key := range fields {
		order[key] = firstMention(key)
	}
	keys := slices.Sorted(maps.Keys(fields))
	slices.SortStableFunc(keys, func(a, b string) int { return order[a] - order[b] })
	lines := []string{fence}
	for _, key := range keys {
		lines = append(lines, spell(key, Plain)+": "+render(fields[key]))
	}
	return strings.Join(lines, lineEnd) + lineEnd + fence + lineEnd, exact && hashes == strings.Count(original, "#")
}
