package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

const yamlSpace = " \t\r\n"

func isYAMLSpace(c byte) bool { return strings.IndexByte(yamlSpace, c) >= 0 }

// skipBlank returns the offset of the next thing that is neither white space nor a comment.
func skipBlank(text string, at int) int {
	for {
		for at < len(text) && isYAMLSpace(text[at]) {
			at++
		}
		if !strings.HasPrefix(text[at:], "#") {
			return at
		}
		at = source.LineAt(text, at).End
	}
}

// skipProperties returns the offset after a node's anchor and tag.
func skipProperties(text string, at int) int {
	for at < len(text) && (text[at] == '&' || text[at] == '!') {
		length := strings.IndexAny(text[at:], yamlSpace)
		if length < 0 {
			return len(text)
		}
		at = skipBlank(text, at+length)
	}
	return at
}

// flowEnd returns the offset after the bracket that follows a flow collection's last item.
func flowEnd(text string, at int) int {
	for at = skipBlank(text, at); at < len(text) && (text[at] == ',' || text[at] == ':'); {
		at = skipBlank(text, at+1)
	}
	return min(at+1, len(text))
}

func scalarEnd(text string, start int, value *Value) int {
	if value.Style == DoubleQuoted || value.Style == SingleQuoted {
		end, _ := quotedEnd(text, start)
		return end
	}
	end := start
	if value.Style == Block {
		header := source.LineAt(text, start)
		if strings.Trim(value.Text, yamlSpace) == "" {
			return min(start+1, len(text))
		}
		end = max(header.End, start)
	}
	// Without quotes there are no escapes: the words of the value stand in the text as they are.
	isSpace := func(r rune) bool { return strings.ContainsRune(yamlSpace, r) }
	for word := range strings.FieldsFuncSeq(value.Text, isSpace) {
		if at := strings.Index(text[end:], word); at >= 0 {
			end += at + len(word)
		}
	}
	return end
}

// quotedEnd returns the offset after the quote that closes the one at start, or else the end of the text.
func quotedEnd(text string, start int) (end int, isClosed bool) {
	for at := start + 1; at < len(text); at++ {
		switch quote := text[start]; {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1, true
		}
	}
	return len(text), false
}
