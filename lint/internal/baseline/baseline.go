// Package baseline reads and writes .wisk-lint-baseline.json: the findings that a team lives with, and
// the changes to history that it has allowed.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// FileName is the baseline, at the repository root.
const FileName = ".wisk-lint-baseline.json"

const formatVersion = "1"

// MaxSize is the size of the largest baseline that is read or written: about two million findings.
const MaxSize = 512 << 20

// ErrTooLarge is the error for a baseline over MaxSize.
var ErrTooLarge = errors.New(FileName + " may not be larger than 512 MiB; " +
	"exclude the folders with the most findings, delete the file, and run `wisk-lint baseline`")

// Entry is one accepted finding. A finding that occurs twice has two.
type Entry struct {
	Path string `json:"path"`
	Rule string `json:"rule"`
	// Finding is lint.Finding.Identity.
	Finding string `json:"finding"`
	// Sketch recognises a file that has no id after it is renamed: see source.Sketch.
	Sketch string `json:"sketch,omitempty"`
	// Message is only for the reader.
	Message string      `json:"message,omitempty"`
	Span    source.Span `json:"-"`
}

// Allowance is one allowed change to one record.
type Allowance struct {
	Path string `json:"path"`
	Rule string `json:"rule"`
	// Record is the type and the id, if the document has those.
	Record string `json:"record,omitempty"`
	// Old and New are digests of what the record said; "" on the side that lacks it.
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	Reason string `json:"reason"`
	// CreatedByRun keeps a deleted Handoff accountable for its goals.
	CreatedByRun string      `json:"created_by_run,omitempty"`
	Span         source.Span `json:"-"`
}

// Baseline is the whole file. The zero value is empty.
type Baseline struct {
	Findings []Entry
	Allowed  []Allowance
}

// Encode returns the file: sorted, one entry to a line, so that git merges it line by line.
func (b *Baseline) Encode() string {
	slices.SortFunc(b.Findings, func(x, y Entry) int {
		return cmp.Or(
			strings.Compare(x.Path, y.Path), strings.Compare(x.Rule, y.Rule),
			strings.Compare(x.Finding, y.Finding), strings.Compare(x.Message, y.Message),
		)
	})
	slices.SortStableFunc(b.Allowed, func(x, y Allowance) int {
		return strings.Compare(x.Path+" "+x.key(), y.Path+" "+y.key())
	})
	b.Allowed = slices.CompactFunc(b.Allowed, func(x, y Allowance) bool { return x.key() == y.key() })
	const layout = "{\n  \"version\": %s,\n  \"findings\": %s,\n  \"allowed\": %s\n}\n"
	return fmt.Sprintf(layout, formatVersion, lines(b.Findings), lines(b.Allowed))
}

// lines puts each comma on a line of its own: adding or removing the last entry then changes no other entry's line,
// and neighbouring entries do not conflict.
func lines[T any](entries []T) string {
	if len(entries) == 0 {
		return "[]"
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for i, entry := range entries {
		if i > 0 {
			text.WriteString("    ,\n")
		}
		text.WriteString("    ")
		_ = encoder.Encode(entry) // only strings
	}
	return "[\n" + text.String() + "  ]"
}

// Accept replaces the entries of the paths that were checked with the findings in those files.
func (b *Baseline) Accept(findings []*lint.Finding, files *source.Snapshot, checked func(path string) bool) {
	b.Findings = slices.DeleteFunc(b.Findings, func(entry Entry) bool { return checked(entry.Path) })
	sketches := source.Sketches(files)
	for _, f := range findings {
		entry := Entry{Path: f.Path, Rule: f.Rule.ID, Finding: f.Identity(), Message: f.Message}
		if f.Subject == "" {
			entry.Sketch = sketches(f.Path)
		}
		b.Findings = append(b.Findings, entry)
	}
}

// AllowanceFor returns the allowance of a finding that has a Transition.
func AllowanceFor(f *lint.Finding, reason string) Allowance {
	a := Allowance{
		Path: f.Path, Rule: f.Rule.ID, Record: f.Subject,
		Old: f.Transition.Old, New: f.Transition.New, Reason: reason,
	}
	if f.Transition.Deleted != nil {
		a.CreatedByRun = f.Transition.Deleted.CreatedByRun
	}
	return a
}

func (a Allowance) key() string {
	return strings.Join([]string{a.Rule, cmp.Or(a.Record, a.Path), a.Old, a.New}, " ")
}

// Allowances is a baseline's allowances, ready to be looked up.
type Allowances struct {
	reasons map[string]string
	// replaced holds the old versions of records that some allowance is about.
	replaced map[string]bool
}

// Allowances indexes the allowances.
func (b *Baseline) Allowances() Allowances {
	index := Allowances{reasons: map[string]string{}, replaced: map[string]bool{}}
	for _, allowance := range b.Allowed {
		index.reasons[allowance.key()] = allowance.Reason
		index.replaced[allowance.Old] = allowance.Old != ""
	}
	return index
}

// ReasonFor returns the reason for which a finding is allowed, or "".
func (a Allowances) ReasonFor(f *lint.Finding) string {
	if f.Transition == nil {
		return ""
	}
	return a.reasons[AllowanceFor(f, "").key()]
}

// Replaces reports whether some allowance is about the old version that a finding starts from, even if the record has
// been edited again since.
func (a Allowances) Replaces(f *lint.Finding) bool {
	return f.Transition != nil && a.replaced[f.Transition.Old]
}

// Tombstones returns the records whose deletion was allowed.
func (b *Baseline) Tombstones() []bundle.Tombstone {
	var tombstones []bundle.Tombstone
	for _, a := range b.Allowed {
		if recordType, id, named := strings.Cut(a.Record, " "); named && a.New == "" && bundle.IsMarkdown(a.Path) {
			tombstone := bundle.Tombstone{Path: a.Path, Type: recordType, ID: id, CreatedByRun: a.CreatedByRun}
			tombstones = append(tombstones, tombstone)
		}
	}
	return tombstones
}

// EntriesBeyond returns the entries that an earlier baseline lacks.
func (b *Baseline) EntriesBeyond(earlier *Baseline) []Entry {
	left := map[[2]string]int{}
	for _, entry := range earlier.Findings {
		left[[2]string{entry.Rule, entry.Finding}]++
	}
	var added []Entry
	for _, entry := range b.Findings {
		key := [2]string{entry.Rule, entry.Finding}
		if left[key] == 0 {
			added = append(added, entry)
		} else {
			left[key]--
		}
	}
	return added
}

// UnusedAllowancesBeyond returns the allowances that an earlier baseline lacks, and that explain none of the findings.
func (b *Baseline) UnusedAllowancesBeyond(earlier *Baseline, findings []*lint.Finding) []Allowance {
	isKnown := map[string]bool{}
	for _, allowance := range earlier.Allowed {
		isKnown[allowance.key()] = true
	}
	for _, f := range findings {
		if f.Transition != nil {
			isKnown[AllowanceFor(f, "").key()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(b.Allowed), func(a Allowance) bool { return isKnown[a.key()] })
}

// Drop removes entries that Load returned.
func (b *Baseline) Drop(entries []Entry) {
	dropped := make(map[source.Span]bool, len(entries))
	for _, entry := range entries {
		dropped[entry.Span] = true
	}
	b.Findings = slices.DeleteFunc(b.Findings, func(entry Entry) bool { return dropped[entry.Span] })
}
