package document

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// mathParser reads GitHub's $inline$ and $$display$$ mathematics, in which brackets make no link.
type mathParser struct{}

// formula is mathematics, with its dollar signs.
type formula struct {
	ast.BaseInline
	text.Segment
}

var formulaKind = ast.NewNodeKind("Formula")

func (*formula) Kind() ast.NodeKind { return formulaKind }

func (f *formula) Dump(body []byte, level int) { ast.DumpHelper(f, body, level, nil, nil) }

func (mathParser) Trigger() []byte { return []byte{'$'} }

func (mathParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	if bytes.HasPrefix(line, []byte("$$")) {
		return parseDisplayMath(block, at.Start)
	}
	length := inlineMathLength(block.PrecendingCharacter(), line)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return &formula{Segment: text.NewSegment(at.Start, at.Start+length)}
}

// inlineMathLength is 0 unless the dollar sign that starts a line opens a formula. Prices and variables do not.
func inlineMathLength(before rune, line []byte) int {
	end := bytes.IndexByte(line[1:], '$') + 1
	if end == 0 || unicode.IsLetter(before) || unicode.IsDigit(before) || util.IsSpace(line[1]) {
		return 0
	}
	touchesWord := end+1 < len(line) && util.IsAlphaNumeric(line[end+1])
	isClosed := !util.IsSpace(line[end-1]) && line[end-1] != '\\' && !touchesWord
	content := line[1:end]
	// A formula neither starts code, nor ends the text of a link that it stands in.
	firstCloser := bytes.IndexByte(content, ']')
	endsLink := firstCloser >= 0 && bytes.IndexByte(content[:firstCloser], '[') < 0
	if !isClosed || endsLink || bytes.IndexByte(content, '`') >= 0 {
		return 0
	}
	return end + 1
}

// parseDisplayMath reads on to the next "$$" of the paragraph.
func parseDisplayMath(block text.Reader, start int) ast.Node {
	block.Advance(len("$$"))
	for {
		line, at := block.PeekLine()
		end := bytes.IndexAny(line, "$`")
		switch {
		case line == nil || end >= 0 && line[end] == '`':
			return nil // goldmark goes back to where this started
		case end < 0:
			block.AdvanceLine()
		case bytes.HasPrefix(line[end:], []byte("$$")):
			block.Advance(end + len("$$"))
			return &formula{Segment: text.NewSegment(start, at.Start+end+len("$$"))}
		default:
			block.Advance(end + 1)
		}
	}
}
