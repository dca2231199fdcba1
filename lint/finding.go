package lint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Place is where a finding stands. It is a key and not a line, so that only reported files are read again.
type Place struct {
	Path string
	// Subject is the record's bundle.Record.Identity, if it has one.
	Subject string
	// Key is the frontmatter field and Item the index in its list, or bundle.Whole.
	// An absent field is shown at the type line.
	Key  string
	Item int
	// Span, if set, is the exact place, and Key only tells findings apart.
	Span *source.Span
	// Slot, if set, is the place of a path field, and Key likewise only tells findings apart.
	Slot bundle.PathSlot
	// Gone is set for a file that only the old side has.
	Gone bool
}

// At is the place of a record's field.
func At(r *bundle.Record, field bundle.Field) Place { return AtKey(r, field.Name()) }

// AtRecord is the place of a record as a whole.
func AtRecord(r *bundle.Record) Place { return AtKey(r, "") }

// AtKey is a place whose key has no handle: a key of the document that is no fact, such as "id" or a team's own, or a
// name that tells findings apart, such as "link".
func AtKey(r *bundle.Record, key string) Place {
	return Place{Path: r.Path, Subject: r.Identity(), Key: key, Item: bundle.Whole}
}

// AtFact is the place of one value of a record's field.
func AtFact(r *bundle.Record, fact bundle.Fact) Place {
	place := AtKey(r, fact.Key)
	place.Item = fact.Item
	return place
}

// AtSpan is a place in any file.
func AtSpan(path, key string, span source.Span) Place {
	return Place{Path: path, Key: key, Span: &span}
}

// Value returns the frontmatter value at the place, or nil.
func (p Place) Value(doc *document.Document) *document.Value {
	if p.Slot != 0 {
		return p.Slot.In(doc.Front)
	}
	value := doc.Front.Get(p.Key)
	if value.Is(document.List) && p.Item >= 0 && p.Item < len(value.Items) {
		return &value.Items[p.Item]
	}
	return value
}

// SpanIn returns the exact place in the file's document.
func (p Place) SpanIn(doc *document.Document) source.Span {
	if p.Span != nil {
		return *p.Span
	}
	if value := p.Value(doc); value != nil {
		return value.Place()
	}
	return doc.TypeLine()
}

// Related is a second place that explains a finding.
type Related struct {
	Place
	Message string
}

// Finding is what a rule reports.
type Finding struct {
	Place
	// Value is what is wrong: text of the document, or a fixed code, but never wording that may change. With the rule,
	// the subject and the key, it identifies the finding across changes and in users' baselines.
	Value string
	// FormerValue is the Value that version 0.1 gave the finding, if that differs. Baselines that have it still apply.
	FormerValue   string
	Message, Help string
	Related       []Related
	// Cause, if set, says what the finding has in common with others, as it reads after their number: "links to x".
	// Without it, findings have one cause if they have one message.
	Cause string
	// Suggest, if set, returns better help or "". It may be costly, so it is asked only if the finding is reported.
	Suggest func() string
	// Fix returns the edits to the finding's own file that put it right; none if that cannot be done safely.
	Fix func(*document.Document) []source.Edit
	// Topic is what Rule.Hides and Rule.Folds compare.
	Topic Topic
	// Default, if set, takes the place of the rule's own severity, and the config may still change it. AtMost, if set,
	// caps the severity whatever the config says.
	Default, AtMost Severity
	Approval        Approval
	// OldValue is the part of Message that shows what a change took away, such as ` from "x"`. It is left out once an
	// allowance is requested, since that may be for a redaction.
	OldValue string
	// Recheck is set by a check of a bundle or its change if the commits of the branch may explain the finding. It
	// reports whether the finding stands.
	// Those commits are read, and fetched, only if some finding has it.
	Recheck func(Branch) bool
	// Transition is set by a rule that judges a change to a record.
	Transition *Transition

	// Rule is set by Pass.Report.
	Rule *Rule
	// Excerpt may be set by the engine while the file is at hand, which spares reading it again.
	Excerpt *Excerpt
}

// NoValue is the FormerValue of a finding whose Value was empty.
const NoValue = "\x00"

// NoType is the Cause of the findings about a file that has no frontmatter or no type, and may be no concept at all.
const NoType = "files without a type"

// Approval says whether a maintainer can let a finding through, and nobody else.
type Approval uint8

// The values of Approval.
const (
	// NoApproval is for a finding that has to be put right.
	NoApproval Approval = iota
	NeedsApproval
	// NeedsOutsideApproval is for a change that sets --approved itself, and so cannot be approved by that.
	NeedsOutsideApproval
)

// Branch is one bundle as it was during the branch under check.
type Branch struct {
	// Forks are its states on the base branch that the branch started from or merged. Own are those of the branch's
	// own commits, which the author of the change has written.
	Forks, Own []*bundle.Bundle
}

// WithoutOldValue returns the finding as it is shown once an allowance is requested.
func (f *Finding) WithoutOldValue() *Finding {
	if f.OldValue == "" {
		return f
	}
	redacted := *f
	redacted.Message = strings.Replace(f.Message, f.OldValue, "", 1)
	return &redacted
}

// Topic is what a finding is about, where that is not simply its file. A finding hides those that have its topic.
// One without a topic hides those in its file, and those whose topic is that file: Topic{Path: path}.
type Topic struct {
	// Path is the file or the bundle that the topic belongs to, and Name tells its topics apart.
	Path, Name string
}

// Transition binds a finding to a record's old and new content. It is what `wisk-lint allow` records.
type Transition struct {
	Old, New string
	// OldPath is where the record was, so that moving it is no way out of a path's settings.
	OldPath string
	// InWisk is true in a Wisk bundle, where an allowance needs approval. The engine sets it.
	InWisk bool
	// Deleted is set if the record is gone.
	Deleted *bundle.Tombstone
}

// Identity is the same for a finding whose lines shift, or whose file is moved or edited elsewhere.
func (f *Finding) Identity() string { return Digest(f.Rule.ID, f.Subject, f.Key, f.Value) }

// FormerIdentity is the Identity that version 0.1 gave the finding.
func (f *Finding) FormerIdentity() string {
	if f.FormerValue == NoValue {
		return Digest(f.Rule.ID, f.Subject, f.Key, "")
	}
	return Digest(f.Rule.ID, f.Subject, f.Key, cmp.Or(f.FormerValue, f.Value))
}

// Digest returns a short hash of some texts.
func Digest(parts ...string) string {
	joined := make([]byte, 0, 512)
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, 0)
		}
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:12])
}

// Edits is the Fix for edits that are already known.
func Edits(edits []source.Edit) func(*document.Document) []source.Edit {
	if edits == nil {
		return nil
	}
	return func(*document.Document) []source.Edit { return edits }
}
