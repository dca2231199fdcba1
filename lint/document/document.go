// Package document reads one file: its frontmatter and its Markdown body, every value with its place.
package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	vector "github.com/segmentio/asm/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// The limits on what is parsed.
const (
	MaxFrontmatterSize = 1 << 20
	MaxDepth           = 100
	MaxAliasedNodes    = 100_000
	MaxJSONValues      = 500_000
)

// ProblemKind says why a file has no usable frontmatter.
type ProblemKind uint8

// The kinds of Problem.
const (
	// Malformed frontmatter was attempted, and cannot be read.
	Malformed ProblemKind = iota
	// Absent is a sound Markdown file that has no frontmatter.
	Absent
	// OverLimit is a file past one of the stated limits.
	OverLimit
)

// Problem is the first fault that keeps a file from being read.
type Problem struct {
	Kind          ProblemKind
	Span          source.Span
	Message, Help string
	// Fix, if set, corrects the fault and changes no value.
	Fix []source.Edit
	// Digest stands for the content of a file whose text a filter hides. An edit of that file is a new fault.
	Digest string
	// Stored is that content.
	Stored string
}

// Document is one parsed file.
type Document struct {
	// Text is the file as it is stored.
	Text string
	// Front is the frontmatter mapping; nil if there is a Problem.
	Front *Value
	// FrontSpan covers what stands between the fences. The body starts at BodyStart.
	FrontSpan source.Span
	BodyStart int
	Problem   *Problem
	// Unportable is readable YAML that Wisk's own parser refuses.
	Unportable *Problem

	scratch      *Scratch
	front        Value
	markdownOnce sync.Once
	markdown     *Markdown
	limitOnce    sync.Once
	isNearLimit  bool
	headingsOnce sync.Once
	headings     *Markdown

	titlesOnce sync.Once
	titles     Titles

	suppressionsOnce sync.Once
	suppressions     []Suppression
}

// Load parses the outcome of reading a file.
func Load(text string, err error) *Document { return new(Scratch).Load(text, err) }

// Parse reads a Markdown file with YAML frontmatter.
func Parse(text string) *Document { return Load(text, nil) }

// Load parses the outcome of reading a file.
func (s *Scratch) Load(text string, err error) *Document {
	if err != nil {
		return &Document{Problem: readProblem(err)}
	}
	s.document = Document{Text: text, scratch: s}
	d := &s.document
	d.Problem = d.readFront()
	if d.Problem == nil {
		d.Front = &d.front
	}
	return d
}

func readProblem(err error) *Problem {
	if filtered, isFiltered := errors.AsType[*source.FilteredError](err); isFiltered {
		return &Problem{
			Message: "the file cannot be checked: " + err.Error(),
			Help: "run `wisk-lint` without --staged or --commit, " +
				"in a working tree where git has applied that filter",
			Digest: filtered.Digest,
			Stored: filtered.Stored,
		}
	}
	if errors.Is(err, source.ErrTooLarge) {
		return &Problem{Kind: OverLimit, Message: err.Error(), Help: "split the document"}
	}
	return &Problem{Message: "the file cannot be read: " + err.Error(), Help: "check its permissions"}
}

// readFront finds the frontmatter and reads it into front.
func (d *Document) readFront() *Problem {
	if problem := EncodingProblem(d.Text); problem != nil {
		return problem
	}
	fenceProblem := d.findFences()
	if problem := cmp.Or(d.conflictProblem(), fenceProblem); problem != nil {
		return problem
	}
	if d.FrontSpan.End-d.FrontSpan.Start > MaxFrontmatterSize {
		return &Problem{
			Kind:    OverLimit,
			Span:    source.LineAt(d.Text, 0),
			Message: "the frontmatter is larger than 1 MiB",
			Help:    "move the long values into the body",
		}
	}
	if doubtFrom, ok := readSimple(d.Text, d.FrontSpan, &d.front, d.scratch); !ok {
		var problem *Problem
		d.front, d.Unportable, problem = readDoubtful(d.Text, d.FrontSpan, doubtFrom)
		if problem != nil {
			return problem
		}
		d.front.indexKeys() // what is simple has few keys
	}
	if d.front.Kind == Null || d.front.Kind == Map {
		d.front.Kind = Map
		return nil
	}
	line := source.LineAt(d.Text, d.front.Span.Start)
	return cmp.Or(spacingProblem(d.Text, line), &Problem{
		Span:    line,
		Message: "the frontmatter is " + d.front.Shape() + ", not a mapping",
		Help:    "write one `key: value` per line",
	})
}

// ParseYAML reads a whole YAML file.
func ParseYAML(text string) (*Value, *Problem) {
	if problem := EncodingProblem(text); problem != nil {
		return nil, problem
	}
	if len(text) > MaxFrontmatterSize {
		return nil, &Problem{Kind: OverLimit, Message: "the file is larger than 1 MiB", Help: "shorten it"}
	}
	value, _, problem := readYAML(text, source.Span{Start: source.LineAt(text, 0).Start, End: len(text)})
	value.indexKeys()
	return &value, problem
}

// Body returns what follows the frontmatter.
func (d *Document) Body() string { return d.Text[d.BodyStart:] }

// TypeLine returns the span to show for a fault that has no value of its own, such as a missing field.
func (d *Document) TypeLine() source.Span {
	if value := d.Front.Get("type"); value != nil {
		return source.Span{Start: value.KeySpan.Start, End: max(value.Span.End, value.KeySpan.End)}
	}
	return source.LineAt(d.Text, 0)
}

// Shape names the kind of a value for a message.
func (v *Value) Shape() string {
	return [...]string{Null: "null", Text: "text", List: "a list", Map: "a mapping"}[v.Kind]
}

// shapeCodes stand for the shapes in fingerprints. They are frozen: users' baselines depend on them.
var shapeCodes = []string{Null: "null", Text: "text", List: "a list", Map: "a mapping"}

// ShapeCode is Shape for a finding's Value.
func (v *Value) ShapeCode() string { return shapeCodes[v.Kind] }

// ShapeOfCode returns the Shape that a ShapeCode stands for.
func ShapeOfCode(code string) string {
	value := Value{Kind: Kind(slices.Index(shapeCodes, code))}
	return value.Shape()
}

// EncodingProblem returns nil for a text in UTF-8.
func EncodingProblem(text string) *Problem {
	const help = "save the file as UTF-8"
	start := text[:min(len(text), 2)]
	if start == "\xff\xfe" || start == "\xfe\xff" || start == "-\x00" || start == "\x00-" {
		return &Problem{Message: "the file is UTF-16, not UTF-8", Help: help}
	}
	// This is ten times as fast as the standard library, on scripts other than Latin.
	if vector.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return &Problem{
				Span:    source.Span{Start: at, End: at + 1},
				Message: fmt.Sprintf("the file is not UTF-8: byte 0x%02X is no character", text[at]),
				Help:    help,
			}
		}
		at += size
	}
}
