package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// readDoubtful is readYAML for a block whose fields are sound up to an offset. An error of syntax is looked for, and
// explained, in the rest alone.
func readDoubtful(text string, block source.Span, doubtFrom int) (value Value, unportable, problem *Problem) {
	if doubtFrom > block.Start {
		rest := newConverter(text, source.Span{Start: doubtFrom, End: block.End})
		if problem := rest.strayValueProblem(rest.line(2)); problem != nil {
			return Value{}, nil, problem // which takes no parser
		}
		if _, problem := rest.decode(); problem != nil {
			return Value{}, nil, problem
		}
	}
	return readYAML(text, block)
}

// readYAML reads a block of any YAML with yaml.v3.
func readYAML(text string, block source.Span) (value Value, unportable, problem *Problem) {
	c := newConverter(text, block)
	root, problem := c.decode()
	if root == nil {
		return Value{}, nil, problem
	}
	value = c.convert(root, 0, false)
	if c.problem != nil {
		return Value{}, nil, c.problem
	}
	if c.unportable == nil {
		c.unportable = layoutProblem(c.text, &value)
	}
	return value, c.unportable, nil
}

func newConverter(text string, block source.Span) *converter {
	return &converter{text: text[:block.End], base: block.Start, lines: source.NewLines(block.Of(text))}
}

func (c *converter) decode() (*yaml.Node, *Problem) {
	if problem := c.controlProblem(); problem != nil {
		return nil, problem
	}
	c.shield = newShield(c.text[c.base:])
	root, err := decodeYAML(c.shield.text)
	if err != nil {
		return nil, c.syntaxProblem(err)
	}
	return root, nil
}

var errSecondDocument = errors.New("a second YAML document starts")

// decodeYAML returns the root node of a text; nil if that has only comments.
func decodeYAML(text string) (root *yaml.Node, err error) {
	defer func() {
		// yaml.v3 turns its own failures into errors, and lets those of the Go runtime through.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		return nil, err
	}
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF):
		return first.Content[0], nil
	case err == nil:
		return nil, errSecondDocument
	default:
		return nil, err
	}
}

// converter turns yaml.v3's nodes, which know only where they start, into Values.
type converter struct {
	text         string // the file, up to the end of the block
	base         int    // where the block starts
	lines        *source.Lines
	shield       shield
	anchored     map[*yaml.Node]anchoredValue
	nodes        int // so far, with aliases expanded
	aliasedNodes int
	deepest      int
	hasAnchors   bool // set only for a block that does not parse
	problem      *Problem
	unportable   *Problem
}

type anchoredValue struct {
	value         Value
	nodes, height int
}

func (c *converter) fail(kind ProblemKind, span source.Span, message, help string) {
	if c.problem == nil {
		c.problem = &Problem{Kind: kind, Span: span, Message: message, Help: help}
	}
}

func (c *converter) reach(depth int, start int) {
	if c.deepest = max(c.deepest, depth); depth > MaxDepth {
		c.fail(OverLimit, source.LineAt(c.text, start), tooDeep, "flatten the value")
	}
}

const tooDeep = "values are nested more than 100 levels deep"

func (c *converter) convert(node *yaml.Node, depth int, shared bool) Value {
	if c.problem != nil {
		return Value{}
	}
	start := c.base + c.lines.Offset(source.Position{Line: node.Line, Column: node.Column})
	if node.Kind == yaml.AliasNode {
		return c.alias(node, start, depth)
	}
	nodesBefore, deepestBefore := c.nodes, c.deepest
	c.nodes, c.deepest = c.nodes+1, depth
	content := start
	if c.hasProperties(node, start) {
		shared, content = true, skipProperties(c.text, start)
	}
	var value Value
	if node.Kind == yaml.ScalarNode {
		value = c.scalar(node, content)
	} else {
		c.reach(depth+1, start)
		value = c.collection(node, content, depth+1, shared)
	}
	if shared {
		value.Style = Shared
	}
	if node.Anchor != "" {
		if c.anchored == nil {
			c.anchored = map[*yaml.Node]anchoredValue{}
		}
		c.anchored[node] = anchoredValue{value, c.nodes - nodesBefore, c.deepest - depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return value
}

// hasProperties reports whether an anchor or a tag stands before a node's content.
func (c *converter) hasProperties(node *yaml.Node, start int) bool {
	if node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 {
		return true
	}
	// yaml.v3 does not count a lone "!" as a tag.
	return strings.HasPrefix(c.text[start:], "!") && node.Kind == yaml.ScalarNode
}

// alias shares the anchored value's items, so that nothing is expanded before the limits are known to hold.
func (c *converter) alias(node *yaml.Node, start, depth int) Value {
	span := source.Span{Start: start, End: min(start+1+len(node.Value), len(c.text))}
	target, complete := c.anchored[node.Alias]
	if !complete {
		message := fmt.Sprintf("the alias *%s stands inside the value that it names", node.Value)
		c.fail(Malformed, span, message, "write the value out")
	}
	size := target.nodes + len(target.value.Text)/64 // a long text costs as much as many nodes
	c.nodes, c.aliasedNodes = c.nodes+size, c.aliasedNodes+size
	if c.aliasedNodes > MaxAliasedNodes {
		c.fail(OverLimit, span, "aliases expand to more than 100,000 values", "use fewer aliases")
	}
	c.reach(depth+target.height, start)
	target.value.Span = span
	return target.value
}

func (c *converter) scalar(node *yaml.Node, start int) Value {
	value := Value{Kind: Text}
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		value.Style = DoubleQuoted
	case node.Style&yaml.SingleQuotedStyle != 0:
		value.Style = SingleQuoted
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		value.Style = Block
	}
	value.Text = c.shield.restore(node.Value, value.Style == DoubleQuoted)
	value.Span = source.Span{Start: start, End: scalarEnd(c.text, start, &value)}
	if node.Tag == "!!null" && isNull(value.Text) {
		value.Kind, value.Text = Null, ""
	}
	if value.Style == DoubleQuoted && c.unportable == nil && c.shield.holdsSurrogates(node.Value) {
		c.unportable = &Problem{
			Span: value.Span, Message: `Wisk's parser refuses JSON's surrogate escapes, such as \ud83d\ude00`,
			Help: "write the character itself (in Python: ensure_ascii=False)", Fix: value.Replace(value.Text),
		}
	}
	return value
}

func (c *converter) collection(node *yaml.Node, start, depth int, shared bool) Value {
	value := Value{Kind: List, Span: source.Span{Start: start, End: start}}
	if node.Kind == yaml.MappingNode {
		value.Kind = Map
		c.fields(&value, node.Content, depth, shared)
	} else {
		for _, child := range node.Content {
			item := c.convert(child, depth, shared)
			value.Items, value.Span.End = append(value.Items, item), max(value.Span.End, item.Span.End)
		}
	}
	// A lone "a: b" in a flow list is a flow mapping without braces.
	if node.Style&yaml.FlowStyle != 0 && start < len(c.text) && c.text[start] == openingBracket(value.Kind) {
		value.Style, value.Span.End = Flow, flowEnd(c.text, max(value.Span.End, start+1))
	}
	return value
}

func openingBracket(kind Kind) byte {
	if kind == Map {
		return '{'
	}
	return '['
}

func (c *converter) fields(mapping *Value, nodes []*yaml.Node, depth int, shared bool) {
	seen := make(map[string]source.Span, len(nodes)/2)
	var merged []Value
	for i := 0; i+1 < len(nodes) && c.problem == nil; i += 2 {
		key := c.convert(nodes[i], depth, shared)
		field := c.convert(nodes[i+1], depth, shared)
		field.Key, field.KeySpan = key.Text, key.Span
		mapping.Span.End = max(mapping.Span.End, key.Span.End, field.Span.End)
		first, repeated := seen[key.Text]
		switch {
		case c.problem != nil:
		case key.Kind != Text:
			const help = "put the key in quotes; if this is a {{template}}, put the whole value in quotes"
			c.fail(Malformed, key.Span, "a key is "+key.Shape()+", not text", help)
		case nodes[i].Tag == "!!merge":
			for _, other := range field.Each() {
				if other.Kind != Map {
					message := "`<<` merges " + other.Shape() + ", not a mapping"
					c.fail(Malformed, field.Place(), message, "give it an alias of a mapping")
				}
				merged = append(merged, other.Items...)
			}
		case repeated:
			line := source.NewLines(c.text).Position(first.Start).Line
			message := fmt.Sprintf("the key %q is repeated; it is first set on line %d", key.Text, line)
			c.fail(Malformed, key.Span, message, "keep one of the two")
		default:
			seen[key.Text] = key.Span
			mapping.Items = append(mapping.Items, field)
			c.noteTab(&field)
		}
	}
	for _, field := range merged {
		if _, overridden := seen[field.Key]; !overridden {
			seen[field.Key], field.Style = field.KeySpan, Shared
			mapping.Items = append(mapping.Items, field)
		}
	}
}

func (c *converter) noteTab(field *Value) {
	if c.unportable != nil || field.Style != Plain || field.Kind != Text {
		return
	}
	gap := source.Span{Start: field.KeySpan.End + 1, End: field.Span.Start}
	isTabs := gap.Start < gap.End && strings.Trim(gap.Of(c.text), "\t") == ""
	if !isTabs {
		return
	}
	c.unportable = &Problem{
		Span:    gap,
		Message: "Wisk's parser refuses a tab after the colon of a key",
		Help:    "use a space",
		Fix:     []source.Edit{{Span: gap, Text: " "}},
	}
}
