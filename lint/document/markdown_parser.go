package document

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser is goldmark's CommonMark parser with tables and footnote definitions. Left alone, several of its
// parts take quadratic time on odd input; the wrappers here bound each one far beyond what a document needs.
var markdownParser = sync.OnceValue(func() parser.Parser {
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
			util.Prioritized(shallow{extension.NewFootnoteBlockParser()}, 999),
			util.Prioritized(shortParagraphs{parser.NewParagraphParser()}, 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(closedLinks{parser.NewLinkParser()}, 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
			util.Prioritized(inHeadings{parser.NewEmphasisParser()}, 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
			util.Prioritized(narrowTables{extension.NewTableParagraphTransformer()}, 200),
		),
	)
})

// tooDeepAt holds the offset at which containers were first nested past the limit.
var tooDeepAt = parser.NewContextKey()

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for _, block := range context.OpenedBlocks() {
		if kind := block.Node.Kind(); kind != ast.KindListItem && kind != ast.KindParagraph {
			depth++
		}
	}
	if depth <= MaxDepth {
		return s.BlockParser.Open(parent, reader, context)
	}
	if _, position := reader.Position(); context.Get(tooDeepAt) == nil {
		context.Set(tooDeepAt, position.Start)
	}
	return nil, parser.NoChildren
}

// Continue ends very deep containers at a second blank line: goldmark keeps a note for each level of each line.
func (s shallow) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	const mostBlocks = 24
	if line, at := reader.PeekLine(); len(context.OpenedBlocks()) > mostBlocks && util.IsBlank(line) {
		before := bytes.TrimRight(reader.Source()[:at.Start], " \t\r")
		if bytes.HasSuffix(bytes.TrimRight(bytes.TrimSuffix(before, []byte("\n")), " \t\r"), []byte("\n")) {
			return parser.Close
		}
	}
	return s.BlockParser.Continue(node, reader, context)
}

// shortParagraphs starts a new paragraph after very many lines.
type shortParagraphs struct{ parser.BlockParser }

func (shortParagraphs) CanInterruptParagraph() bool { return true }

func (s shortParagraphs) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	const mostLines = 500
	if last := context.LastOpenedBlock().Node; ast.IsParagraph(last) && last.Lines().Len() < mostLines {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

// openBrackets counts the brackets of a block that are not closed yet.
var openBrackets = parser.NewContextKey()

// closedLinks does not search on for the end of a destination that has opened 32 more, as cmark does not.
// Nor does it keep track of more than 1,000 open brackets.
type closedLinks struct{ parser.InlineParser }

func (c closedLinks) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	const mostOpen, mostBrackets = 32, 1000
	line, _ := block.PeekLine()
	switch brackets, _ := context.Get(openBrackets).(int); {
	case line[0] == ']':
		context.Set(openBrackets, max(brackets-1, 0))
	case brackets == mostBrackets:
		return nil
	case line[0] == '[' || bytes.HasPrefix(line, []byte("![")):
		context.Set(openBrackets, brackets+1)
	}
	if rest, isLink := bytes.CutPrefix(line, []byte("](")); isLink {
		rest = bytes.TrimLeft(rest, " \t")
		opener, closer, enders := byte('('), byte(')'), " \t"
		if bytes.HasPrefix(rest, []byte("<")) {
			opener, closer, enders, rest = '<', '>', "", rest[1:]
		}
		for at, open := 0, 1; at < len(rest) && open > 0 && bytes.IndexByte([]byte(enders), rest[at]) < 0; at++ {
			switch rest[at] {
			case closer:
				open--
			case opener:
				if open++; open > mostOpen {
					return nil
				}
			}
		}
	}
	return c.InlineParser.Parse(parent, block, context)
}

func (c closedLinks) CloseBlock(parent ast.Node, block text.Reader, context parser.Context) {
	context.Set(openBrackets, 0)
	c.InlineParser.(parser.CloseBlocker).CloseBlock(parent, block, context)
}

// inHeadings parses emphasis only where it matters here: it changes a heading's anchor.
type inHeadings struct{ parser.InlineParser }

func (h inHeadings) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	const longest = 1024
	if lines := parent.Lines(); parent.Kind() != ast.KindHeading || lines.At(lines.Len()-1).Stop-lines.At(0).Start > longest {
		return nil
	}
	return h.InlineParser.Parse(parent, block, context)
}

// narrowTables leaves a table of very many columns as a paragraph: every short row would be padded to that width.
type narrowTables struct{ parser.ParagraphTransformer }

func (n narrowTables) Transform(node *ast.Paragraph, reader text.Reader, context parser.Context) {
	const mostColumns = 64
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		if bytes.Count(line.Value(reader.Source()), []byte("|")) > mostColumns {
			return
		}
	}
	n.ParagraphTransformer.Transform(node, reader, context)
}
