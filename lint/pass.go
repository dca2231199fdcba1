package lint

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Pass collects the findings of one rule. Report is safe for concurrent use.
type Pass struct {
	Rule     *Rule
	mu       sync.Mutex
	Findings []Finding
}

// Report records a finding.
func (p *Pass) Report(finding Finding) {
	finding.Rule = p.Rule
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Findings = append(source.WithRoom(p.Findings, 1), finding)
}

// ReportEach records a finding for each of some items. It makes them on all cores, and is for what may be a flood.
func ReportEach[T any](p *Pass, items []T, findingOf func(T) Finding) {
	findings := make([]Finding, len(items))
	parallel.EachOfMany(len(items), func(i int) {
		findings[i] = findingOf(items[i])
		findings[i].Rule = p.Rule
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Findings = append(findings, p.Findings...)
}

// FilePass is what an OnFile check sees.
type FilePass struct {
	Pass
	bundle.File
}

// At is a place in the file. key tells the finding apart from others of its rule.
func (p *FilePass) At(key string, span source.Span) Place { return AtSpan(p.Path, key, span) }

// BundlePass is what an OnBundle or OnWisk check sees.
type BundlePass struct {
	*Pass
	*bundle.Bundle
	// Changes holds the change from each old side. It is empty in a whole check, and on an old side.
	Changes []*bundle.Change
	Clock   *Clock
}

// IsAdded reports whether the change under check brings a record that no old side has.
func (p *BundlePass) IsAdded(r *bundle.Record) bool {
	for _, change := range p.Changes {
		if !change.Adds(r) {
			return false
		}
	}
	return len(p.Changes) > 0
}

// Clock gives the time of a check, and remembers being asked: findings that depend on it are not kept for later.
type Clock struct {
	now     time.Time
	wasRead atomic.Bool
}

// NewClock returns a clock that stands at a time.
func NewClock(now time.Time) *Clock { return &Clock{now: now} }

// Now returns the time of the check.
func (c *Clock) Now() time.Time {
	c.wasRead.Store(true)
	return c.now
}

// HasReached reports whether the time is at or past an instant. A yes holds from then on, so it is no reading.
func (c *Clock) HasReached(instant time.Time) bool {
	if c.now.Before(instant) {
		c.wasRead.Store(true)
		return false
	}
	return true
}

// WasRead reports whether the clock has given an answer that time may change.
func (c *Clock) WasRead() bool { return c.wasRead.Load() }

// ChangePass is what an OnChange check sees.
type ChangePass struct {
	*Pass
	*bundle.Change
	// Faults is worked out when a rule first asks. That is costly, and a routine edit does not need it.
	// If that fails, the engine ends the check with the error, whatever the rules made of the rest.
	Faults func() Faults
	// IsBranch is true if the change is all of a branch so far. It is false for one commit, which more may follow.
	IsBranch bool
}

// Faults is what was and is wrong with the records that a change edits, whether or not the settings report it.
type Faults struct {
	// Old and New hold, for each of them, the fields that a MarksField rule objects to on that side.
	Old, New map[*bundle.Record][]string
	// Fixed holds, by path, the text that --fix would give the old side's files. It covers edited records with faults.
	Fixed map[string]string
}

// AsFixed returns an old record's document as --fix would leave it.
func (p *ChangePass) AsFixed(old *bundle.Record) *document.Document {
	if text, isFixed := p.Faults().Fixed[old.Path]; isFixed {
		return document.Parse(text)
	}
	return p.Old.Read(old.Path)
}

// RepositoryPass is what an OnRepository check sees.
type RepositoryPass struct {
	*Pass
	*Repository
}

// Repository is one side's files outside the bundle format. All the rules of a side share it.
type Repository struct {
	Files *source.Snapshot
	// Paths are the files, not excluded, whose names discover.IsRecognised accepts, and those that were named.
	Paths []string
	// Named holds the paths of the command line.
	Named []string
	// Unreadable are the folders that could not be listed, and may hold something to check.
	Unreadable []string
	// Bundles are the roots of the bundles.
	Bundles []string
	// Old are the old sides of a change. It is empty in a whole check, and on an old side.
	Old []*source.Snapshot
	// Changes holds the change from each of those.
	Changes []*source.Change
	Git     source.Git
	// Excludes reports whether the config leaves a file out.
	Excludes func(path string) bool

	checked sync.Map
	shared  parallel.Store
}

// Checked counts a file as checked. Many files have a name that a rule looks for, and turn out not to be its kind.
func (r *Repository) Checked(path string) { r.checked.Store(path, true) }

// CheckedPaths returns the files that Checked was told of, in no fixed order.
func (r *Repository) CheckedPaths() []string {
	var paths []string
	for path := range r.checked.Range {
		paths = append(paths, path.(string))
	}
	return paths
}

// Share declares, at package level, a value that is computed once for each side and that all rules share.
func Share[V any](build func(*Repository) V) *parallel.Derived[*Repository, V] {
	return parallel.Derive(storeOf, build)
}

// ShareByKey is Share for a value that also depends on a key, such as a path.
func ShareByKey[K comparable, V any](build func(*Repository, K) V) *parallel.DerivedByKey[*Repository, K, V] {
	return parallel.DeriveByKey(storeOf, build)
}

func storeOf(r *Repository) *parallel.Store { return &r.shared }

// SettingsPass is what an OnSettings check sees.
type SettingsPass struct {
	*Pass
	// Rules are all the rules that a setting can name.
	Rules Rules
	// UnusedComments are the suppression comments that match no finding, even of a rule that is off.
	UnusedComments []Comment
	// UnusedSchemas are the types and patterns that the config has a schema for, and that fit no document.
	UnusedSchemas []SchemaKey
	// Runs is false for a rule that is off by default and was left so. Nothing is known of its findings.
	Runs func(*Rule) bool
	// Types are those that documents do have, sorted. HasWisk is true if any bundle is Wisk's.
	Types   []string
	HasWisk bool
}

// Comment is one name in a suppression comment.
type Comment struct {
	Place
	// Pattern is a rule or a "family/*"; "" if the comment names none.
	Pattern string
	// Line is the one that the comment is about, or 0 for the whole file.
	Line int
}

// SchemaKey is a key under "schemas" in the config.
type SchemaKey struct {
	Place
	Text string
	// IsPattern is true if the key chooses documents by their paths too.
	IsPattern bool
}

// GatePass is what an OnGate check sees.
type GatePass struct {
	*Pass
	*Gate
}

// Gate is what a change does to the check itself, against one old side.
type Gate struct {
	// Loosenings are those of the config, the baseline, ignore files, comments and the places of bundles.
	Loosenings []Loosening
	Old, New   *source.Snapshot
	// WiskRoots are the old side's Wisk bundles.
	WiskRoots []string
}

// Loosening is one way in which a change weakens the check.
type Loosening struct {
	Place
	// In a message, What follows "this change", and Effect follows What. Reason is the change's own, if it gives one.
	What, Effect, Reason string
	// Help, if set, replaces the advice to undo it.
	Help     string
	Approval Approval
	// Related are some of the errors that it would hide, or of the other files that it concerns.
	Related []Related
}
