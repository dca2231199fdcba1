package lint

import (
	"slices"
	"sync"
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
	p.Findings = append(p.Findings, finding)
}

// FilePass is what an OnFile rule sees.
type FilePass struct {
	Pass
	bundle.File
}

// At is a place in the file. key tells the finding apart from others of its rule.
func (p *FilePass) At(key string, span source.Span) Place { return AtSpan(p.Path, key, span) }

// BundlePass is what an OnBundle or OnWisk rule sees.
type BundlePass struct {
	Pass
	*bundle.Bundle
	// Changes returns the change from each old side; none in a whole check, and on an old side.
	// It loads those sides, so ask only when a finding depends on it.
	Changes func() []*bundle.Change
	Now     time.Time
}

// IsAdded reports whether the change under check brings a record that no old side has.
func (p *BundlePass) IsAdded(r *bundle.Record) bool {
	changes := p.Changes()
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c *bundle.Change) bool { return !c.Adds(r) })
}

// ChangePass is what an OnChange rule sees.
type ChangePass struct {
	Pass
	*bundle.Change
	// OldFaults and NewFaults return the fields of a record that have a schema/ or ref/ finding.
	OldFaults, NewFaults func(*bundle.Record) []string
	// Mended returns an old record's document as --fix would leave it.
	Mended func(*bundle.Record) *document.Document
}

// Loosening is one way in which a change weakens the check.
type Loosening struct {
	Place
	What string
}

// UnusedSchema is an entry of the config's `schemas` that applies to nothing.
type UnusedSchema struct {
	Place
	Type string
	// InUse are the types that documents do have.
	InUse []string
	// ForAgents is true if there is a Wisk bundle.
	ForAgents bool
}

// RepositoryPass is what an OnRepository rule sees.
type RepositoryPass struct {
	Pass
	Files *source.Snapshot
	// Paths are the files, not excluded, whose names discover.IsRecognised accepts, and those named on the command line.
	Paths []string
	// Unreadable are the folders that could not be listed, and may hold something to check.
	Unreadable []string
	// UnusedSchemas are the config's schemas for types that no document has.
	UnusedSchemas []UnusedSchema
	// Named holds the files that were named on the command line.
	Named []string
	// Bundles are the roots of the bundles.
	Bundles []string
	// Old are the old sides of a change; none in a whole check and on an old side itself.
	Old []*source.Snapshot
	// AtCommit returns the files of a commit, or nil. It is itself nil outside git.
	AtCommit func(id string) *source.Snapshot
	// Loosenings are what the change does to the config, the baseline and .okfignore files.
	Loosenings []Loosening
	// Shared is one map for all the rules of a side, for work that several of them need. See Share.
	Shared *sync.Map
	// Checked is to be told of each file that turns out to be a rule's to check.
	Checked func(path string)
}

// Share returns the value that build computes, computing it once for each key among all the rules of a side.
func Share[T any](p *RepositoryPass, key any, build func() T) T {
	return parallel.Once(p.Shared, key, build)
}
