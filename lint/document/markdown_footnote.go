package document

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	footnote "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// footnotes reads definitions such as "[^label]: text", and leaves each where it is written.
// goldmark's own come in a package whose initialiser is a twelfth of the time that the program takes to start.
type footnotes struct{}

func (footnotes) Trigger() []byte             { return []byte("[") }
func (footnotes) CanInterruptParagraph() bool { return true }
func (footnotes) CanAcceptIndentedLine() bool { return false }

func (footnotes) Close(ast.Node, text.Reader, parser.Context) {}

func (footnotes) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	indent := max(context.BlockOffset(), 0)
	label := definedLabel(line[indent:])
	if util.IsBlank(label) {
		return nil, parser.NoChildren
	}
	reader.Advance(indent + len(label) + len("[^]:"))
	return footnote.NewFootnote(label), parser.HasChildren
}

// definedLabel returns the label of the footnote whose definition starts a line, or nil.
func definedLabel(line []byte) []byte {
	const longest = 999 // as that of a link
	rest, isFootnote := bytes.CutPrefix(line, []byte("[^"))
	for at := 0; isFootnote && at < min(len(rest), longest); at++ {
		switch {
		case rest[at] == '\\':
			at++
		case bytes.HasPrefix(rest[at:], []byte("]:")):
			return rest[:at]
		case rest[at] == '[' || rest[at] == ']':
			return nil
		}
	}
	return nil
}

// Continue takes blank lines, and those that are indented as far as code is.
func (footnotes) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	const indent = 4
	line, _ := reader.PeekLine()
	if !util.IsBlank(line) {
		length, restOfTab := util.IndentPosition(line, reader.LineOffset(), indent)
		if length < 0 {
			return parser.Close
		}
		reader.AdvanceAndSetPadding(length, restOfTab)
	}
	return parser.Continue | parser.HasChildren
}
