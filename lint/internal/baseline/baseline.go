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
var ErrTooLarge = errors.New(FileName + " may not be larger than 512 MiB; exclude the folders with the most findings, " +
	"delete the file, and run `wisk-lint baseline`")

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
		return cmp.Or(strings.Compare(x.Path, y.Path), strings.Compare(x.Rule, y.Rule), strings.Compare(x.Finding, y.Finding), strings.Compare(x.Message, y.Message))
	})
	slices.SortStableFunc(b.Allowed, func(x, y Allowance) int { return strings.Compare(x.Path+" "+x.key(), y.Path+" "+y.key()) })
	b.Allowed = slices.CompactFunc(b.Allowed, func(x, y Allowance) bool { return x.key() == y.key() })
	return fmt.Sprintf("{\n  \"version\": %s,\n  \"findings\": %s,\n  \"allowed\": %s\n}\n", formatVersion, lines(b.Findings), lines(b.Allowed))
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
	a := Allowance{Path: f.Path, Rule: f.Rule.ID, Record: f.Subject, Old: f.Transition.Old, New: f.Transition.New, Reason: reason}
	if f.Transition.Deleted != nil {
		a.CreatedByRun = f.Transition.Deleted.CreatedByRun
	}
	return a
}

func (a Allowance) key() string {
	return strings.Join([]string{a.Rule, cmp.Or(a.Record, a.Path), a.Old, a.New}, " ")
}

// Allows returns the function that gives the reason for which a finding is allowed, or "".
func (b *Baseline) Allows() func(*lint.Finding) string {
	reasons := make(map[string]string, len(b.Allowed))
	for _, allowance := range b.Allowed {
		reasons[allowance.key()] = allowance.Reason
	}
	return func(f *lint.Finding) string {
		if f.Transition == nil {
			return ""
		}
		return reasons[AllowanceFor(f, "").key()]
	}
}

// Tombstones returns the records whose deletion was allowed.
func (b *Baseline) Tombstones() []bundle.Tombstone {
	var tombstones []bundle.Tombstone
	for _, a := range b.Allowed {
		if recordType, id, named := strings.Cut(a.Record, " "); named && a.New == "" && bundle.IsMarkdown(a.Path) {
			tombstones = append(tombstones, bundle.Tombstone{Path: a.Path, Type: recordType, ID: id, CreatedByRun: a.CreatedByRun})
		}
	}
	return tombstones
}

// Additions returns the entries that an earlier baseline lacks, as one loosening for each list. Allowances
// that explain a finding of this change are left out: that finding already shows them.
func (b *Baseline) Additions(earlier *Baseline, findings []lint.Finding) []lint.Loosening {
	known := map[string]int{}
	for _, entry := range earlier.Findings {
		known[entry.Finding]++
	}
	for _, allowance := range earlier.Allowed {
		known[allowance.key()]++
	}
	for i := range findings {
		if findings[i].Transition != nil {
			known[AllowanceFor(&findings[i], "").key()]++
		}
	}
	var accepted, allowed []source.Span
	for _, entry := range b.Findings {
		if known[entry.Finding]--; known[entry.Finding] < 0 {
			accepted = append(accepted, entry.Span)
		}
	}
	for _, allowance := range b.Allowed {
		if known[allowance.key()] == 0 {
			allowed = append(allowed, allowance.Span)
		}
	}
	var additions []lint.Loosening
	if accepted != nil {
		additions = append(additions, lint.Loosening{Place: lint.AtSpan(FileName, "findings", accepted[0]), What: "adds " + lint.Count(len(accepted), "finding") + " to the baseline"})
	}
	if allowed != nil {
		additions = append(additions, lint.Loosening{Place: lint.AtSpan(FileName, "allowed", allowed[0]), What: "adds " + lint.Count(len(allowed), "allowance") + " for which it has no use"})
	}
	return additions
}

// Drop removes entries that Load returned.
func (b *Baseline) Drop(entries []Entry) {
	dropped := make(map[source.Span]bool, len(entries))
	for _, entry := range entries {
		dropped[entry.Span] = true
	}
	b.Findings = slices.DeleteFunc(b.Findings, func(entry Entry) bool { return dropped[entry.Span] })
}
