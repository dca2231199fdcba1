package schema

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Violation is one way in which a value breaks a JSON Schema.
type Violation struct {
	// Path leads from the root to Value. If Missing is set, Value is the mapping that lacks that key.
	Path    []string
	Value   *document.Value
	Missing string
	// Keyword is the JSON Schema keyword that failed, and Location the way to it through the schema.
	Keyword, Location string
	Message           string
}

// Field names the place of the violation, as in "sources[0].resource".
func (v Violation) Field() string {
	var name strings.Builder
	for _, step := range append(slices.Clip(v.Path), v.Missing) {
		if _, err := strconv.Atoi(step); err == nil {
			name.WriteString("[" + step + "]")
		} else if step != "" {
			name.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(name.String(), ".")
}

// NewCompiler returns a compiler that asserts formats, and gets other documents only from load.
func NewCompiler(load func(address *url.URL) (string, error)) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.ExtractAnnotations = true // for the descriptions that an editor shows
	compiler.AssertFormat = true
	compiler.Formats["wisk-timestamp"] = func(value any) bool {
		text, isText := value.(string)
		return !isText || isTimestamp(text)
	}
	compiler.Formats["regex"] = isPattern
	compiler.RegisterExtension(ecmaKeyword, nil, ecmaExtension{})
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		parsed, err := url.Parse(address)
		if err != nil {
			return nil, err
		}
		text, err := load(parsed)
		return io.NopCloser(strings.NewReader(text)), err
	}
	return compiler
}

// MustCompile compiles one of the program's own schemas.
func MustCompile(text []byte) *jsonschema.Schema {
	compiler := NewCompiler(func(*url.URL) (string, error) { return string(text), nil })
	compiler.ExtractAnnotations = true // messages quote the titles
	return compiler.MustCompile("embedded:///schema.json")
}

// Validate checks data, which is the JSON form of root, and returns its violations in file order.
func Validate(schema *jsonschema.Schema, root *document.Value, data any) []Violation {
	err := schema.Validate(data)
	if err == nil {
		return nil
	}
	failure, isFailure := errors.AsType[*jsonschema.ValidationError](err)
	if !isFailure {
		return []Violation{{Value: root, Message: err.Error()}}
	}
	violations := flatten(failure, root, nil)
	slices.SortFunc(violations, func(a, b Violation) int {
		return cmp.Or(
			a.Value.Span.Start-b.Value.Span.Start,
			strings.Compare(a.Missing, b.Missing),
			strings.Compare(a.Location, b.Location),
			strings.Compare(a.Message, b.Message),
		)
	})
	isSame := func(a, b Violation) bool { return a.Value == b.Value && a.Missing == b.Missing }
	return slices.CompactFunc(violations, isSame)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func flatten(failure *jsonschema.ValidationError, root *document.Value, into []Violation) []Violation {
	keyword := failure.KeywordLocation[strings.LastIndexByte(failure.KeywordLocation, '/')+1:]
	// The last step may also be a property that is named like a keyword, which the message tells apart.
	is := func(name, messageStart string) bool {
		return keyword == name && strings.HasPrefix(failure.Message, messageStart)
	}
	matchesNone := is("anyOf", "anyOf failed") || is("oneOf", "oneOf failed")
	lacksItem := is("minContains", "valid must")
	if len(failure.Causes) > 0 && !matchesNone && !lacksItem {
		for _, cause := range failure.Causes {
			into = flatten(cause, root, into)
		}
		return into
	}
	violation := Violation{Value: root, Keyword: keyword, Location: failure.KeywordLocation, Message: failure.Message}
	for _, step := range strings.Split(failure.InstanceLocation, "/")[1:] {
		step, _ = url.PathUnescape(step) // jsonschema escaped it
		step = pointerEscapes.Replace(step)
		next := violation.Value.Get(step)
		index, err := strconv.Atoi(step)
		if err == nil && violation.Value.Kind == document.List && index < len(violation.Value.Items) {
			next = &violation.Value.Items[index]
		}
		if next != nil {
			violation.Path, violation.Value = append(violation.Path, step), next
		}
	}
	// jsonschema names all the keys in one message, and unknown ones in random order.
	keys := quotedNames(failure.Message)
	switch {
	case matchesNone:
		violation.Message = "it matches none of the schema's alternatives"
	case is("oneOf", "valid against"):
		violation.Message = "it matches more than one of the schema's alternatives"
	case lacksItem:
		violation.Message = "too few of its items match the schema's `contains`"
	case is("not", "not failed"):
		violation.Message = "it matches what the schema rules out"
	case is("required", "missing properties") && keys != nil:
		for _, key := range keys {
			violation.Missing, violation.Message = key, "it is required"
			into = append(into, violation)
		}
		return into
	case is("additionalProperties", "additionalProperties") && keys != nil:
		for _, key := range keys {
			unknown := violation
			unknown.Path = append(slices.Clip(violation.Path), key)
			unknown.Value = cmp.Or(violation.Value.Get(key), violation.Value)
			unknown.Message = fmt.Sprintf("the schema allows no key %q", key)
			into = append(into, unknown)
		}
		return into
	}
	return append(into, violation)
}

var quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'((?:[^'\\]|\\.)*)'`) })

// quotedNames undoes jsonschema's quoting, which is Go's with the two kinds of quote swapped.
func quotedNames(message string) (names []string) {
	for _, match := range quotedName().FindAllStringSubmatch(message, -1) {
		inGoQuoting := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`).Replace(match[1])
		name, err := strconv.Unquote(`"` + inGoQuoting + `"`)
		if err != nil {
			name = match[1]
		}
		names = append(names, name)
	}
	return names
}
