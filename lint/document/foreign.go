package document

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/adrg/frontmatter"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// maxForeignSize bounds the TOML or JSON frontmatter that gets a fix, and so the time that reading it takes.
const maxForeignSize = 64 << 10

// foreignFormat is a way to write frontmatter that other tools know and OKF does not allow.
type foreignFormat struct {
	language string
	// closer is the line that ends it; "" for a bare JSON object, which ends itself.
	closer string
	// read returns nil for text that is invalid, or that says more than a Value can hold.
	read func(text string) *Value
}

// foreignFormats are by the line that opens them.
var foreignFormats = map[string]foreignFormat{
	"+++":     {"TOML", "+++", readForeignTOML},
	"---toml": {"TOML", fence, readForeignTOML},
	";;;":     {"JSON", ";;;", readForeignJSON},
	"---json": {"JSON", fence, readForeignJSON},
	"{":       {"JSON", "", readForeignJSON},
}

// foreignFrontmatterProblem recognises TOML and JSON frontmatter. It has a fix only if every value survives.
func foreignFrontmatterProblem(text string, start int) *Problem {
	first := source.LineAt(text, 0)
	format, found := foreignFormats[strings.TrimSpace(first.Of(text))]
	if !found {
		return nil
	}
	problem := &Problem{
		Span:    first,
		Message: "the frontmatter is " + format.language + ", and OKF reads only YAML",
		Help:    "write it as YAML between two `---` lines",
	}
	content, end, closed := format.cut(text, start)
	if !closed || len(content) > maxForeignSize {
		return problem
	}
	if converted, exact := toFrontmatter(format.read(content), source.LineEnd(text)); exact {
		problem.Fix = []source.Edit{{Span: source.Span{Start: start, End: end}, Text: converted}}
	}
	return problem
}

// cut returns the frontmatter without its opening and closing lines, and the offset at which the body starts.
func (f foreignFormat) cut(text string, start int) (content string, end int, closed bool) {
	if f.closer == "" {
		return cutJSONObject(text, start)
	}
	// The library's own decoders would round numbers and dates, so it is only asked for the text.
	keep := func(data []byte, _ any) error {
		content = string(data)
		return nil
	}
	opener, _ := cutLine(text, start)
	format := frontmatter.NewFormat(strings.TrimSpace(opener), f.closer, keep)
	body, err := frontmatter.MustParse(strings.NewReader(text[start:]), nil, format)
	return content, len(text) - len(body), err == nil
}

func cutJSONObject(text string, start int) (content string, end int, closed bool) {
	decoder := json.NewDecoder(strings.NewReader(text[start:]))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return "", 0, false
	}
	objectEnd := start + int(decoder.InputOffset())
	restOfLine, end := cutLine(text, objectEnd)
	return text[start:objectEnd], end, strings.TrimSpace(restOfLine) == ""
}

func readForeignJSON(text string) *Value {
	value, problem := ParseJSON(text)
	if problem != nil {
		return nil
	}
	// Each colon of the text is a key's, or in a string. If some are missing, a repeated key was dropped.
	if countColons(value, text) != strings.Count(text, ":") {
		return nil
	}
	if hasReplacementCharacter(value) {
		return nil
	}
	return value
}

// countColons counts the colons in those parts of a JSON text that a value was made from.
func countColons(v *Value, text string) int {
	if v.Kind == Text {
		return strings.Count(v.Span.Of(text), ":")
	}
	count := 0
	for i := range v.Items {
		item := &v.Items[i]
		count += countColons(item, text)
		if v.Kind == Map {
			count += 1 + strings.Count(item.KeySpan.Of(text), ":")
		}
	}
	return count
}

// hasReplacementCharacter finds U+FFFD, which is what decoding makes of half a surrogate pair.
func hasReplacementCharacter(v *Value) bool {
	for i := range v.Items {
		if hasReplacementCharacter(&v.Items[i]) {
			return true
		}
	}
	return strings.ContainsRune(v.Key+v.Text, unicode.ReplacementChar)
}
