package document

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser is goldmark's CommonMark parser with tables and footnote definitions. Left alone, several of its
// parts take quadratic time on odd input. Each wrapper either gets the same result faster, or calls passLimit.
var markdownParser = sync.OnceValue(func() parser.Parser {
	withMath := newMarkdownParser(inHeadings{fewMarks{parser.NewEmphasisParser()}}, tables{appendCells})
	withMath.AddOptions(mathOption)
	return withMath
})

var mathOption = parser.WithInlineParsers(util.Prioritized(mathParser{}, 150))

func newMarkdownParser(emphasis parser.InlineParser, tables tables) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(parser.NewHTMLBlockParser(), 900),
			util.Prioritized(shallow{footnotes{}}, 999),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(closedCode{parser.NewCodeSpanParser()}, 100),
			util.Prioritized(pairedBrackets{parser.NewLinkParser()}, 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(plainTags{parser.NewRawHTMLParser()}, 400),
			util.Prioritized(emphasis, 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(batchedDefinitions{parser.LinkReferenceParagraphTransformer}, 100),
			util.Prioritized(tables, 200),
		),
	)
}

// parseState is what the wrappers remember while one body is parsed.
type parseState struct {
	// passed is the first limit that the body is past, and passedAt the offset in the body.
	passed   *bodyLimit
	passedAt int
	// lastCloser is the offset of the last "]" in the body. No link starts after it.
	lastCloser int
	// linkClosers are the offsets of those that have made a link or an image.
	linkClosers []int

	// The rest is about the block whose text is being parsed.
	block      ast.Node
	brackets   []*bracket
	delimiters int
	// lastBackticks maps a length to the offset of the last run of that many backticks. It is built on demand.
	lastBackticks map[int]int
}

var stateKey = parser.NewContextKey()

// newContext returns the context for parsing one body.
func newContext(body []byte) parser.Context {
	context := parser.NewContext()
	context.Set(stateKey, &parseState{lastCloser: bytes.LastIndexByte(body, ']')})
	return context
}

func stateOf(context parser.Context) *parseState { return context.Get(stateKey).(*parseState) }

// stateIn returns the state for the text of a block, without what is left of the block before it.
func stateIn(block ast.Node, context parser.Context) *parseState {
	state := stateOf(context)
	if state.block != block {
		state.block = block
		state.brackets = state.brackets[:0]
		state.delimiters = 0
		state.lastBackticks = nil
	}
	return state
}

func (s *parseState) passLimit(limit *bodyLimit, at int) {
	if s.passed == nil {
		s.passed, s.passedAt = limit, at
	}
}

// shallow limits how deep lists, quotes and footnotes are nested.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	state := stateOf(context)
	if state.passed != nil {
		return nil, parser.NoChildren
	}
	_, position := reader.Position()
	node, next := s.BlockParser.Open(parent, reader, context)
	if node != nil && depthOf(parent) >= MaxDepth {
		state.passLimit(deepBlocks, position.Start)
	}
	return node, next
}

// depthOf counts the containers around a place. A list and its item are one level.
func depthOf(node ast.Node) (depth int) {
	for ; node.Parent() != nil; node = node.Parent() {
		if node.Kind() != ast.KindListItem {
			depth++
		}
	}
	return depth
}

// closedCode does not search again and again for the end of code spans that have none.
type closedCode struct{ parser.InlineParser }

func (c closedCode) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	state := stateIn(parent, context)
	line, at := block.PeekLine()
	length := leadingBackticks(line)
	if state.lastBackticks != nil && state.lastBackticks[length] <= at.Start {
		block.Advance(length)
		return ast.NewTextSegment(at.WithStop(at.Start + length))
	}
	node := c.InlineParser.Parse(parent, block, context)
	if node.Kind() != ast.KindCodeSpan && state.lastBackticks == nil {
		state.lastBackticks = lastBackticks(parent.Lines(), block.Source())
	}
	return node
}

func leadingBackticks(line []byte) int { return len(line) - len(bytes.TrimLeft(line, "`")) }

func lastBackticks(lines *text.Segments, body []byte) map[int]int {
	last := map[int]int{}
	for _, line := range lines.Sliced(0, lines.Len()) {
		for at := line.Start; at < line.Stop; at++ {
			if body[at] == '`' {
				length := leadingBackticks(body[at:line.Stop])
				last[length] = at
				at += length
			}
		}
	}
	return last
}

// inHeadings parses emphasis only where it matters here: it changes a heading's anchor.
type inHeadings struct{ parser.InlineParser }

func (h inHeadings) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if parent.Kind() != ast.KindHeading {
		return nil
	}
	return h.InlineParser.Parse(parent, block, context)
}

// fewMarks limits the marks of emphasis in one block.
type fewMarks struct{ parser.InlineParser }

func (f fewMarks) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	state := stateIn(parent, context)
	state.delimiters++
	if state.delimiters > maxInlineMarks {
		_, position := block.Position()
		state.passLimit(busyHeading, position.Start)
		return nil
	}
	return f.InlineParser.Parse(parent, block, context)
}

// batchedDefinitions hands a long list of link definitions to goldmark in parts, since that
// copies the rest of the paragraph for each definition.
type batchedDefinitions struct{ parser.ParagraphTransformer }

func (b batchedDefinitions) Transform(node *ast.Paragraph, reader text.Reader, context parser.Context) {
	for {
		lines := node.Lines()
		size := batchSize(lines, reader.Source())
		if size == lines.Len() {
			b.ParagraphTransformer.Transform(node, reader, context)
			return
		}
		batch := ast.NewParagraph()
		batch.Lines().AppendAll(lines.Sliced(0, size))
		node.Parent().InsertBefore(node.Parent(), node, batch)
		b.ParagraphTransformer.Transform(batch, reader, context)
		if batch.Parent() != nil {
			node.Parent().RemoveChild(node.Parent(), batch)
		}
		taken := size - batch.Lines().Len()
		if taken == 0 {
			return
		}
		lines.SetSliced(taken, lines.Len())
	}
}

// batchSize returns a number of lines after which another definition may start, or else that of all the lines.
func batchSize(lines *text.Segments, body []byte) int {
	const leastLines = 100
	for size := leastLines; size < lines.Len(); size++ {
		line := lines.At(size)
		if bytes.HasPrefix(util.TrimLeftSpace(line.Value(body)), []byte("[")) {
			return size
		}
	}
	return lines.Len()
}
