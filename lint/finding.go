package lint

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Place is where a finding stands. It is a key and not a line, so that only reported files are read again.
type Place struct {
	Path string
	// Subject is the record's bundle.Record.Identity, if it has one.
	Subject string
	// Key is the frontmatter field and Item the index in its list, or bundle.Whole. An absent field is shown at the type line.
	Key  string
	Item int
	// Span, if set, is the exact place, and Key only tells findings apart.
	Span *source.Span
	// Gone is set for a file that only the old side has.
	Gone bool
}

// At is the place of a record's field; of the record as a whole if key is "".
func At(r *bundle.Record, key string) Place {
	return Place{Path: r.Path, Subject: r.Identity(), Key: key, Item: bundle.Whole}
}

// AtFact is the place of one value of a record's field.
func AtFact(r *bundle.Record, fact bundle.Fact) Place {
	place := At(r, fact.Key)
	place.Item = fact.Item
	return place
}

// AtSpan is a place in any file.
func AtSpan(path, key string, span source.Span) Place {
	return Place{Path: path, Key: key, Span: &span}
}

// Value returns the frontmatter value at the place, or nil.
func (p Place) Value(doc *document.Document) *document.Value {
	value := doc.Front.Get(p.Key)
	if value.Is(document.List) && p.Item >= 0 && p.Item < len(value.Items) {
		return &value.Items[p.Item]
	}
	return value
}

// Related is a second place that explains a finding.
type Related struct {
	Place
	Message string
}

// Finding is what a rule reports.
type Finding struct {
	Place
	// Value is what is wrong. With the rule, the subject and the key it identifies the finding across changes.
	Value         string
	Message, Help string
	Related       []Related
	// Suggest, if set, returns better help or "". It may be costly, so it is asked only if the finding is shown.
	Suggest func() string
	// Fix returns the edits to the finding's own file that mend it; none if that cannot be done safely.
	Fix func(*document.Document) []source.Edit
	// Topic is what Rule.Hides compares. A finding hides those that have its topic, or else its path, as theirs or as their path.
	Topic string
	// Findings of one rule with the same Group are shown as one, the others as its related places.
	Group string
	// Transition is what `wisk-lint allow` records for a finding of the history rules.
	Transition *Transition
	// OldPath is where the record of a history finding was, so that moving it is no way out of a path's settings.
	OldPath string
	// AtMost, if set, caps the severity.
	AtMost Severity
	// Fallback marks a finding that is shown only if no other error is shown for its file.
	Fallback bool

	Rule     *Rule
	Severity Severity
}

// Transition binds a history finding to a record's old and new content.
type Transition struct {
	Old, New string
	// Deleted is set if the record is gone.
	Deleted *bundle.Tombstone
}

// Identity is the same for a finding whose lines shift, or whose file is moved or edited elsewhere.
func (f *Finding) Identity() string { return Digest(f.Rule.ID, f.Subject, f.Key, f.Value) }

// ValueTopic is the Topic that hides only the findings about the same value in the same file.
func (f *Finding) ValueTopic() string { return f.Path + "\x00" + f.Value }

// Digest returns a short hash of some texts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// Edits is the Fix for edits that are already known.
func Edits(edits []source.Edit) func(*document.Document) []source.Edit {
	return func(*document.Document) []source.Edit { return edits }
}

// Quote shows a value from a document in a message: in quotes, on one line, and of bounded length.
func Quote(text string) string { return fmt.Sprintf("%q", Shorten(text)) }

// Shorten cuts the middle out of a long text.
func Shorten(text string) string {
	const longest, kept = 140, 60
	if utf8.RuneCountInString(text) <= longest {
		return text
	}
	runes := []rune(text)
	return string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
}

// Choices lists names as "a, b or c".
func Choices(names []string) string {
	const most = 12
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("one of %d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Count returns "1 file" or "2 files".
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
