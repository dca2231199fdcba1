package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

const (
	// maxMarks bounds the memory that one body takes to parse. See tooManyMarksAt.
	maxMarks = 1_000_000
	// maxInlineMarks bounds the nesting of brackets, and the emphasis in a heading. Both take quadratic time.
	maxInlineMarks = 1000
)

// bodyLimit is one of the limits past which a body is not parsed.
type bodyLimit struct{ message, help string }

var (
	manyMarks    = &bodyLimit{"the body has more than 1,000,000 lines and marks", "split the document"}
	deepBlocks   = &bodyLimit{"the body is nested more than 100 levels deep", "flatten the lists and quotes"}
	deepBrackets = &bodyLimit{"brackets are nested more than 1,000 levels deep", "put this text in a code block"}
	busyHeading  = &bodyLimit{
		"the heading has more than 1,000 marks of emphasis",
		"shorten it; if it is no heading, put a blank line before the --- or === below it",
	}
)

func (d *Document) pastLimit(limit *bodyLimit, offsetInBody int) *Problem {
	line := source.LineAt(d.Text, d.BodyStart+offsetInBody)
	return &Problem{Kind: OverLimit, Span: line, Message: limit.message, Help: limit.help}
}

// BodyLimit returns Markdown().OverLimit, but parses only a body that may be past a limit.
func (d *Document) BodyLimit() *Problem {
	if d.mayBePastLimit() {
		return d.Markdown().OverLimit
	}
	return nil
}

func (d *Document) mayBePastLimit() bool {
	d.limitOnce.Do(func() {
		body := withoutBlankEnd(d.Body())
		d.isNearLimit = tooManyMarksAt(body) >= 0 || mayNestDeeply(body) || mayHaveBusyBlock(body)
	})
	return d.isNearLimit
}

// tooManyMarksAt returns the offset of the line with which a body passes maxMarks, or -1.
// It counts what may cost the parser a node: lines, inline marks, and the markers of lists and quotes.
func tooManyMarksAt(body string) int {
	if 2*len(body)+strings.Count(body, "\n")*MaxDepth < maxMarks {
		return -1
	}
	const ordinaryLead = 24
	marks, at := 0, 0
	blankLines, widestLead := 0, 0
	lastCloser := strings.LastIndexByte(body, ']')
	for line := range strings.Lines(body) {
		lead := leadOf(line)
		marks += 1 + countAny(line, "]<>`|*_") + listMarkers(lead)
		marks += max(len(lead)-ordinaryLead, 0) / 2 // the lists that a deeply indented line may be in
		if at < lastCloser {
			marks += strings.Count(line[:min(len(line), lastCloser-at)], "[")
		}
		switch {
		case blanksInQuotes.trim(line) == "":
			blankLines++
		case blankLines > 0:
			blankLines, widestLead = 0, len(lead)
		default:
			widestLead = max(widestLead, len(lead))
		}
		// The parser keeps a note of each list that a blank line leaves open.
		if blankLines > 1 {
			marks += min(widestLead, MaxDepth)
		}
		if marks > maxMarks {
			return at
		}
		at += len(line)
	}
	return -1
}

var (
	blanksInQuotes = newByteSet("> \t\r\n")
	marksOfLeads   = newByteSet(" \t>-+*.)0123456789")
)

// leadOf returns the start of a line that may be indentation and the markers of lists, quotes and footnotes.
func leadOf(line string) string {
	rest := line
	for {
		rest = marksOfLeads.trim(rest)
		if !strings.HasPrefix(rest, "[^") {
			return line[:len(line)-len(rest)]
		}
		_, after, isDefinition := strings.Cut(rest, "]:")
		if !isDefinition {
			return line[:len(line)-len(rest)]
		}
		rest = after
	}
}

// listMarkers counts those in a lead, but for "*", which is an inline mark too.
func listMarkers(lead string) (count int) {
	for at := 1; at < len(lead); at++ {
		isSpace := lead[at] == ' ' || lead[at] == '\t'
		if isSpace && strings.IndexByte("-+.)", lead[at-1]) >= 0 {
			count++
		}
	}
	return count
}

func countAny(text, marks string) (count int) {
	for i := range len(marks) {
		count += strings.Count(text, marks[i:i+1])
	}
	return count
}

// mayNestDeeply looks for a line with a very long lead, without which a body cannot pass deepBlocks.
func mayNestDeeply(body string) bool {
	findFootnote := func(text string) int { return strings.Index(text, "[^") }
	return hasDeepLine(body, findLongRun) || hasDeepLine(body, findFootnote)
}

// hasDeepLine looks only at the lines in which a search finds something.
func hasDeepLine(text string, find func(string) int) bool {
	for at := find(text); at >= 0; at = find(text) {
		line, next := cutLine(text, strings.LastIndexByte(text[:at], '\n')+1)
		if mayBeDeep(leadOf(line)) {
			return true
		}
		text = text[next:]
	}
	return false
}

// findLongRun returns an offset in the first run of marksOfLeads that may be a deep lead, or -1. It skips most bytes.
func findLongRun(text string) int {
	const shortestLead = MaxDepth / 2 // a tab is worth two levels of a list
	const step = shortestLead / 2     // so that one whole step lies within it
	for at := 0; at+step <= len(text); at += step {
		if marksOfLeads.trim(text[at:at+step]) == "" {
			return at
		}
	}
	return -1
}

func mayBeDeep(lead string) bool {
	levels := len(lead) + strings.Count(lead, "\t") - strings.Count(lead, " ")/2
	// Each level takes a ">", a space, a footnote's colon or half a tab. A long row of dashes has none.
	return levels >= MaxDepth && countAny(lead, "> :")+2*strings.Count(lead, "\t") >= MaxDepth
}

// mayHaveBusyBlock looks for a block that has the marks to pass maxInlineMarks. Stretches bound a block more closely
// than blank lines do, but are slower to find.
func mayHaveBusyBlock(body string) bool {
	if !isBusyBetweenBlankLines(body) {
		return false
	}
	for stretch := range stretches(body) {
		if isBusyBetweenBlankLines(stretch.Of(body)) {
			return true
		}
	}
	return false
}

func isBusyBetweenBlankLines(text string) bool {
	if len(text) <= maxInlineMarks || countAny(text, "]*_") <= maxInlineMarks {
		return false
	}
	for block := range strings.SplitSeq(text, "\n\n") {
		if len(block) > maxInlineMarks && (mayNestBrackets(block) || mayBeBusyHeading(block)) {
			return true
		}
	}
	return false
}

// endsPlainBrackets holds what ends the text after a "[", and what may hide a "]" from the parser.
var endsPlainBrackets = newByteSet("[]`<$\\\n")

// mayNestBrackets counts the "[" that are not plainly closed before the next. A long table of links has few.
func mayNestBrackets(block string) bool {
	if strings.Count(block, "]") <= maxInlineMarks {
		return false
	}
	open := 0
	for at := range occurrences(block, "[") {
		length := endsPlainBrackets.index(block[at:])
		if length < 0 || block[at+length] != ']' {
			open++
		}
	}
	return open >= maxInlineMarks
}

// mayBeBusyHeading looks for too many marks of emphasis on one line, or above one that may underline them.
// A long table of names with underscores has neither.
func mayBeBusyHeading(block string) bool {
	if countAny(block, "*_") <= maxInlineMarks {
		return false
	}
	for line := range strings.Lines(block) {
		if mayUnderline(line) || countAny(line, "*_") > maxInlineMarks {
			return true
		}
	}
	return hasLoneCR(block)
}
