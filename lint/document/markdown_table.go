package document

import (
	"bytes"
	"iter"
	"slices"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// tables reads GitHub's tables.
// goldmark's own tables pad every row to the full width, which takes rows times columns of memory.
type tables struct {
	appendRow func(node *table.Table, row text.Segment, columns int, body []byte)
}

func (t tables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, body := paragraph.Lines(), reader.Source()
	header, columns := findHeader(lines, body)
	if columns == 0 {
		return
	}
	node := table.NewTable()
	for i := header; i < lines.Len(); i++ {
		if i != header+1 { // the row of dashes
			t.appendRow(node, lines.At(i), columns, body)
		}
	}
	parent := paragraph.Parent()
	parent.InsertAfter(parent, paragraph, node)
	lines.SetSliced(0, header)
	if header == 0 {
		parent.RemoveChild(parent, paragraph)
		return
	}
	last := lines.At(header - 1)
	lines.Set(header-1, last.WithStop(last.Stop-1)) // a paragraph ends before its last line end
}

// findHeader returns the index of a table's first line and the number of its columns, which is 0 without a table.
func findHeader(lines *text.Segments, body []byte) (header, columns int) {
	for i := 1; i < lines.Len(); i++ {
		columns = delimitedColumns(lines.At(i), body)
		if columns == 0 {
			continue
		}
		titles := 0
		for range cellsOf(lines.At(i-1), body) {
			titles++
		}
		if titles > columns {
			return 0, 0
		}
		return i - 1, columns
	}
	return 0, 0
}

// delimitedColumns counts the cells of a row such as "|---|:-:|". It returns 0 for any other line.
func delimitedColumns(row text.Segment, body []byte) (columns int) {
	line := row.Value(body)
	indent, _ := util.IndentWidth(line, 0)
	if indent > 3 || len(bytes.TrimLeft(line, "-|: \t\r\n")) > 0 || len(bytes.TrimLeft(line, "-")) == 0 {
		return 0
	}
	if bytes.Contains(line, []byte("||")) {
		return 0 // an empty cell, which cellsOf leaves out at the end of a row
	}
	for cell := range cellsOf(row, body) {
		dashes := bytes.TrimPrefix(cell.Value(body), []byte(":"))
		dashes = bytes.TrimSuffix(dashes, []byte(":"))
		if len(dashes) == 0 || len(bytes.TrimLeft(dashes, "-")) > 0 {
			return 0
		}
		columns++
	}
	return columns
}

// appendCells keeps only the cells that may hold a link, code, HTML or mathematics.
// It leaves out those beyond the last column, as GitHub does.
func appendCells(node *table.Table, row text.Segment, columns int, body []byte) {
	for content := range cellsOf(row, body) {
		if columns == 0 {
			return
		}
		columns--
		if bytes.ContainsAny(content.Value(body), "[`<$") {
			cell := table.NewTableCell()
			cell.Lines().Append(content)
			node.AppendChild(node, cell)
		}
	}
}

// appendWholeRow keeps every cell up to the last that has text, even beyond the last column.
func appendWholeRow(node *table.Table, row text.Segment, _ int, body []byte) {
	contents := slices.Collect(cellsOf(row, body))
	for len(contents) > 0 && contents[len(contents)-1].IsEmpty() {
		contents = contents[:len(contents)-1]
	}
	cells := table.NewTableRow(nil)
	node.AppendChild(node, cells)
	for _, content := range contents {
		cell := table.NewTableCell()
		cell.Lines().Append(content)
		cells.AppendChild(cells, cell)
	}
}

// cellsOf yields what stands between the bars of a row, without the space around it.
func cellsOf(row text.Segment, body []byte) iter.Seq[text.Segment] {
	return func(yield func(text.Segment) bool) {
		whole := trimSegment(row, body)
		start, stop := whole.Start, whole.Stop
		if start < stop && body[start] == '|' {
			start++
		}
		if start < stop && body[stop-1] == '|' {
			stop--
		}
		for start < stop {
			end := start
			for end < stop && (body[end] != '|' || body[end-1] == '\\') {
				end++
			}
			if !yield(trimSegment(text.NewSegment(start, end), body)) {
				return
			}
			start = end + 1
		}
	}
}

func trimSegment(segment text.Segment, body []byte) text.Segment {
	segment = segment.TrimLeftSpace(body)
	return segment.TrimRightSpace(body)
}
