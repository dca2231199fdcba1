package document

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// plainTags reads tags such as <br/> and <a name="top"> itself, since goldmark takes a slow pattern to each tag.
type plainTags struct{ parser.InlineParser }

func (p plainTags) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	line, at := block.PeekLine()
	length := plainTagLength(line)
	if length == 0 || at.Padding > 0 {
		return p.InlineParser.Parse(parent, block, context)
	}
	tag := ast.NewRawHTML()
	tag.Segments.Append(at.WithStop(at.Start + length))
	block.Advance(length)
	return tag
}

// plainTagLength returns the length of the tag that a text starts with, if it is written in the usual way; else 0.
func plainTagLength(text []byte) int {
	rest, isTag := bytes.CutPrefix(text, []byte("<"))
	rest, isEndTag := bytes.CutPrefix(rest, []byte("/"))
	rest, hasName := cutWord(rest)
	if !isTag || !hasName {
		return 0
	}
	if !isEndTag {
		rest = bytes.TrimPrefix(withoutPlainAttributes(rest), []byte(" "))
		rest = bytes.TrimPrefix(rest, []byte("/"))
	}
	if !bytes.HasPrefix(rest, []byte(">")) {
		return 0
	}
	return len(text) - len(rest) + len(">")
}

// withoutPlainAttributes drops each leading ` name="value"`.
func withoutPlainAttributes(text []byte) []byte {
	for {
		rest, hasSpace := bytes.CutPrefix(text, []byte(" "))
		rest, hasName := cutWord(rest)
		rest, hasValue := bytes.CutPrefix(rest, []byte(`="`))
		if !hasSpace || !hasName || !hasValue {
			return text
		}
		end := bytes.IndexAny(rest, "\"<\n")
		if end < 0 || rest[end] != '"' {
			return text
		}
		text = rest[end+1:]
	}
}

// cutWord cuts off a letter, and the letters and digits that follow it.
func cutWord(text []byte) (rest []byte, found bool) {
	length := wordLength(text)
	return text[length:], length > 0 && !util.IsNumeric(text[0])
}

// wordLength counts the ASCII letters and digits that a text starts with.
func wordLength[Text string | []byte](text Text) int {
	length := 0
	for length < len(text) && util.IsAlphaNumeric(text[length]) {
		length++
	}
	return length
}
