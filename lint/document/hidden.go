package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// HiddenKind is a way to make a program read other text than a person sees.
type HiddenKind uint8

// The values of HiddenKind.
const (
	// TagCharacters mirror ASCII, and are not shown.
	TagCharacters HiddenKind = iota
	// VariationSelectors in a row can each stand for a byte.
	VariationSelectors
	// ZeroWidthRun is more characters without width in a row than any script needs.
	ZeroWidthRun
	// Reordering is a bidi control that changes the order in which text is shown.
	Reordering
)

// Hidden is what one line, or one value with escapes, hides in one way.
type Hidden struct {
	Kind HiddenKind
	// Span is the first of the characters, and First its code point.
	Span  source.Span
	First rune
	// Text is what they spell, if that is known. For Reordering it is the rest of the line, as it is stored.
	Text      string
	IsEscaped bool
}

// FindHidden returns the hidden text of a Markdown file. A file with none costs only a search for a few bytes.
func FindHidden(text string) []Hidden {
	var found []Hidden
	for _, line := range suspectLines(text) {
		found = append(found, hiddenIn(text, line)...)
	}
	if mayEscapeHidden(text) {
		found = appendEscaped(found, text, Parse(text).Front)
	}
	return found
}

// suspectLines returns the lines with a character that may hide something, each once.
func suspectLines(text string) []source.Span {
	if !hasSuspect(text) {
		return nil
	}
	var lines []source.Span
	start := 0
	for line := range strings.Lines(text) {
		if hasSuspect(line) {
			lines = append(lines, source.Span{Start: start, End: start + len(strings.TrimRight(line, "\r\n"))})
		}
		start += len(line)
	}
	return lines
}

func hasSuspect(text string) bool {
	// Of the suspects that start with one byte in UTF-8, each of these is the last.
	return hasSuspectUpTo(text, "\u2069") || hasSuspectUpTo(text, "\uFEFF") || hasSuspectUpTo(text, "\U000E01EF")
}

func hasSuspectUpTo(text, last string) bool {
	for {
		at := strings.IndexByte(text, last[0])
		if at < 0 || at+1 == len(text) {
			return false
		}
		// This spares decoding arrows, box drawings and full-width punctuation.
		if text[at+1] > last[1] {
			text = text[at+1:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		text = text[at+size:]
		if isTag(r) || isBidiControl(r) {
			return true
		}
		// One of these alone is common, as in an emoji, and hides nothing.
		if isSelector(r) || isZeroWidth(r) {
			next, _ := utf8.DecodeRuneInString(text)
			if isSelector(r) && isSelector(next) || isZeroWidth(r) && isZeroWidth(next) {
				return true
			}
		}
	}
}

func mayEscapeHidden(text string) bool {
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return false
		}
		text = text[at+1:]
		for _, start := range []string{"U000E0", "uDB40", "uFE0"} {
			if len(text) >= len(start) && strings.EqualFold(text[:len(start)], start) {
				return true
			}
		}
	}
}

// appendEscaped adds the text that escapes spell: a reviewer sees only numbers, and an agent is given the value.
// An escaped bidi control hides nothing, since the source is then shown in the order in which it is read.
func appendEscaped(found []Hidden, text string, value *Value) []Hidden {
	if value == nil {
		return found
	}
	written := value.Span.Of(text)
	if value.Kind == Text && strings.HasPrefix(written, `"`) && mayEscapeHidden(written) {
		for _, hidden := range hiddenIn(value.Text, source.Span{End: len(value.Text)}) {
			if hidden.Kind == TagCharacters || hidden.Kind == VariationSelectors {
				hidden.Span, hidden.IsEscaped = value.Span, true
				found = append(found, hidden)
			}
		}
	}
	for i := range value.Items {
		found = appendEscaped(found, text, &value.Items[i])
	}
	return found
}

// hiddenIn returns at most one Hidden of each kind.
func hiddenIn(text string, line source.Span) []Hidden {
	var found []Hidden
	for kind, find := range []func(string) (int, string){findTags, findSelectors, findZeroWidth, findReordering} {
		at, spelled := find(line.Of(text))
		if at < 0 {
			continue
		}
		first, size := utf8.DecodeRuneInString(text[line.Start+at:])
		span := source.Span{Start: line.Start + at, End: line.Start + at + size}
		found = append(found, Hidden{Kind: HiddenKind(kind), Span: span, First: first, Text: spelled})
	}
	return found
}

// spellRuns reads each longest run of one class of characters. It returns the offset of the first run that hides
// something, or -1, and what all of those spell.
func spellRuns(line string, isMember func(rune) bool, read func(at int, run string) (string, bool)) (int, string) {
	first := -1
	var spelled strings.Builder
	for at := 0; ; {
		gap := strings.IndexFunc(line[at:], isMember)
		if gap < 0 {
			return first, spelled.String()
		}
		at += gap
		end := len(line) - len(strings.TrimLeftFunc(line[at:], isMember))
		if text, hides := read(at, line[at:end]); hides {
			spelled.WriteString(text)
			if first < 0 {
				first = at
			}
		}
		at = end
	}
}

const tagBase = 0xE0000

func isTag(r rune) bool { return r >= tagBase && r <= tagBase+unicode.MaxASCII }

func findTags(line string) (int, string) {
	return spellRuns(line, isTag, func(at int, run string) (string, bool) {
		text := strings.Map(func(r rune) rune { return r - tagBase }, run)
		return strings.Trim(text, "\x01\x7f"), !isFlag(line[:at], text)
	})
}

// isFlag reports whether tags are those of an emoji such as Scotland's flag: a black flag, a region, a cancel tag.
func isFlag(before, tags string) bool {
	const shortest, longest = len("gbx"), len("gbxxxx")
	region, isCancelled := strings.CutSuffix(tags, "\x7f")
	isRegion := len(region) >= shortest && len(region) <= longest &&
		strings.Trim(region, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	return isCancelled && isRegion && strings.HasSuffix(strings.TrimSuffix(before, "\uFE0F"), "\U0001F3F4")
}

// The variation selectors are in two blocks.
const firstSelector, seventeenthSelector, lastSelector = 0xFE00, 0xE0100, 0xE01EF

func isSelector(r rune) bool {
	return r >= firstSelector && r < firstSelector+16 || r >= seventeenthSelector && r <= lastSelector
}

// findSelectors passes over a single selector, which picks a glyph, and over one that was pasted several times.
func findSelectors(line string) (int, string) {
	return spellRuns(line, isSelector, func(_ int, run string) (string, bool) {
		var spelled []byte
		for _, r := range run {
			if r >= seventeenthSelector {
				r -= seventeenthSelector - 16 - firstSelector
			}
			spelled = append(spelled, byte(r-firstSelector))
		}
		return string(spelled), len(spelled) > 2 && isVaried(run)
	})
}

func isVaried(run string) bool {
	first, _ := utf8.DecodeRuneInString(run)
	return strings.Trim(run, string(first)) != ""
}

func isZeroWidth(r rune) bool {
	return r >= '\u200B' && r <= '\u200D' || r >= '\u2060' && r <= '\u2064' || r == '\uFEFF'
}

// findZeroWidth wants two kinds of character, and enough of them to spell something.
func findZeroWidth(line string) (int, string) {
	const shortest = 16
	return spellRuns(line, isZeroWidth, func(_ int, run string) (string, bool) {
		return "", utf8.RuneCountInString(run) >= shortest && isVaried(run)
	})
}

func isBidiControl(r rune) bool {
	return r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
}

// findReordering returns the first control that goes against the direction of the text that it governs.
func findReordering(line string) (int, string) {
	if !strings.ContainsFunc(line, isBidiControl) {
		return -1, ""
	}
	_, lineHasRightToLeft := directionsIn(line)
	for at, r := range line {
		if !isBidiControl(r) {
			continue
		}
		rest := line[at+utf8.RuneLen(r):]
		governed := rest
		if end := strings.IndexFunc(rest, isBidiControl); end >= 0 {
			governed = rest[:end]
		}
		leftToRight, rightToLeft := directionsIn(governed)
		var reorders bool
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.RLO:
			reorders = leftToRight || !rightToLeft
		case bidi.LRO:
			reorders = rightToLeft
		case bidi.RLE, bidi.RLI:
			reorders = !lineHasRightToLeft
		}
		if reorders {
			return at, strings.Join(strings.FieldsFunc(rest, isBidiControl), "")
		}
	}
	return -1, ""
}

func directionsIn(text string) (leftToRight, rightToLeft bool) {
	for _, r := range text {
		properties, _ := bidi.LookupRune(r)
		class := properties.Class()
		leftToRight = leftToRight || class == bidi.L || class == bidi.EN
		rightToLeft = rightToLeft || unicode.IsLetter(r) && (class == bidi.R || class == bidi.AL)
	}
	return leftToRight, rightToLeft
}
