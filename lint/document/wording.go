package document

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// wordingParser sees all emphasis, and the cells that a table has no column for.
var wordingParser = sync.OnceValue(func() parser.Parser {
	return newMarkdownParser(fewMarks{parser.NewEmphasisParser()}, tables{appendWholeRow})
})

// Wording returns what the body says, without its suppression comments, in a form that is only for comparing.
// A formatter leaves it as it is: bullets, marks of emphasis, list numbers, wrapping and padding are not part of it.
// Of a body that is past a limit, only the white space is left out.
func (d *Document) Wording() string {
	body := withoutBlankEnd(strings.ReplaceAll(d.withoutComments(), "\r\n", "\n"))
	if tooManyMarksAt(body) >= 0 {
		return singleSpaced(body)
	}
	writer := &wordingWriter{body: []byte(body)}
	context := newContext(writer.body)
	root := wordingParser().Parse(text.NewReader(writer.body), parser.WithContext(context))
	if stateOf(context).passed != nil {
		return singleSpaced(body)
	}
	_ = ast.Walk(root, writer.visit) // visit returns no error
	// Of two definitions with one label the first counts, so those keep their order.
	slices.SortStableFunc(writer.definitions, func(a, b definition) int { return strings.Compare(a.label, b.label) })
	for _, d := range writer.definitions {
		fmt.Fprintf(writer, " \x00%s\x00 %s", d.label, d.text)
	}
	return strings.ReplaceAll(singleSpaced(writer.String()), itemStart+" [X] ", itemStart+" [x] ")
}

// itemStart is what a list item starts with in a wording. The box of a task may be ticked in either case.
const itemStart = "\x00ListItem true\x00"

func singleSpaced(words string) string { return strings.Join(strings.Fields(words), " ") }

// codeSpacing keeps the white space of code from being evened out.
var codeSpacing = strings.NewReplacer(" ", "\x01", "\t", "\x02")

type wordingWriter struct {
	strings.Builder
	body []byte
	// definitions are those of links and footnotes, which a formatter may move. An agent reads even an unused one.
	definitions []definition
}

type definition struct{ label, text string }

func (w *wordingWriter) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if footnote, isFootnote := node.(*extension.Footnote); isFootnote {
		if entering {
			w.addFootnote(footnote)
		}
		return ast.WalkSkipChildren, nil
	}
	if node.Type() == ast.TypeBlock {
		w.WriteByte(' ')
	}
	if mark := markOf(node); mark != "" {
		fmt.Fprintf(w, "\x00%s %t\x00", mark, entering)
	}
	if node.Type() == ast.TypeBlock {
		w.WriteByte(' ')
	}
	if entering {
		w.writeText(node)
	}
	return ast.WalkContinue, nil
}

func (w *wordingWriter) addFootnote(footnote *extension.Footnote) {
	own := &wordingWriter{body: w.body}
	for block := footnote.FirstChild(); block != nil; block = block.NextSibling() {
		_ = ast.Walk(block, own.visit) // visit returns no error
	}
	w.definitions = append(w.definitions, definition{"footnote " + util.ToLinkReference(footnote.Ref), own.String()})
	w.definitions = append(w.definitions, own.definitions...)
}

// markOf names the markup that a node stands for; "" if that is only layout.
func markOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		return fmt.Sprint("heading", node.Level)
	case *ast.Emphasis:
		return fmt.Sprint("emphasis", node.Level)
	case *ast.List:
		if node.IsOrdered() {
			return fmt.Sprint("from", node.Start)
		}
	case *ast.Link:
		return "link " + unescape(node.Destination) + " " + unescape(node.Title)
	case *ast.Image:
		return "image " + unescape(node.Destination) + " " + unescape(node.Title)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return "code"
	case *ast.ListItem, *ast.Blockquote, *ast.CodeSpan, *ast.ThematicBreak, *extension.TableRow, *extension.TableCell:
		return node.Kind().String()
	}
	return ""
}

// writeText writes the text that a node has of its own, and not in its children.
func (w *wordingWriter) writeText(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		if node.IsRaw() {
			w.Write(node.Segment.Value(w.body))
		} else {
			w.WriteString(unescape(node.Segment.Value(w.body)))
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			w.WriteByte(' ')
		}
	case *ast.LinkReferenceDefinition:
		target := unescape(node.Destination) + " " + unescape(node.Title)
		w.definitions = append(w.definitions, definition{"link " + util.ToLinkReference(node.Label), target})
	case *ast.AutoLink:
		w.Write(node.Label(w.body))
	case *ast.RawHTML:
		w.Write(node.Segments.Value(w.body))
	case *ast.HTMLBlock:
		w.Write(node.Lines().Value(w.body))
		if node.HasClosure() {
			w.Write(node.ClosureLine.Value(w.body))
		}
	case *ast.FencedCodeBlock:
		if node.Info != nil {
			w.Write(node.Info.Segment.Value(w.body))
		}
		w.writeCode(node.Lines())
	case *ast.CodeBlock:
		w.writeCode(node.Lines())
	}
}

func (w *wordingWriter) writeCode(lines *text.Segments) {
	for line := range strings.Lines(string(lines.Value(w.body))) {
		w.WriteString(" " + codeSpacing.Replace(strings.TrimRight(line, " \t\n")))
	}
}
