package lint

import (
	"slices"
	"sync/atomic"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Location is a range in a file, ready to be shown. End is exclusive.
type Location struct {
	Path       string
	Start, End source.Position
	// Before, Marked and After are the first line of the range, cut to a readable length: what
	// precedes the range, the part of it on that line, and what follows.
	Before, Marked, After string
}

// Label is a related place of a Diagnostic.
type Label struct {
	Location
	Message string
}

// Replacement is one edit of a fix, in the file of its Diagnostic.
type Replacement struct {
	source.Edit
	Start, End source.Position
}

// Excerpt is the part of a Diagnostic that takes the text of its file.
type Excerpt struct {
	Location Location
	Fix      []Replacement
}

// Edits returns the fix as a Finding.Fix does.
func (e *Excerpt) Edits(*document.Document) []source.Edit {
	var edits []source.Edit
	for _, replacement := range e.Fix {
		edits = append(edits, replacement.Edit)
	}
	return edits
}

// Diagnostic is a finding that is ready to be shown.
type Diagnostic struct {
	Location
	Rule          *Rule
	Severity      Severity
	Message, Help string
	// Cause is Finding.Cause.
	Cause   string
	Related []Label
	Fix     []Replacement
	// NeedsApproval is true if only a maintainer can let the finding through, and IsApproved if one has.
	NeedsApproval, IsApproved bool
	// Fingerprint is unique in a result, and stays the same when lines shift.
	Fingerprint string
}

// Flood is many diagnostics with one cause.
type Flood struct {
	// Members are their indexes in the result, and Severity is the highest of theirs.
	Members  []int
	Severity Severity
	// Cause says what they are, as that reads after their number. Cure is the likely one for them all.
	Cause, Cure string
}

// floodExamples is how many members of a flood are shown.
const floodExamples = 3

// LastExample returns the last of the members that are shown.
func (f Flood) LastExample() int { return f.Members[floodExamples-1] }

// Folded returns the members that are only counted.
func (f Flood) Folded() []int { return f.Members[floodExamples:] }

// ShownAmong marks those of some diagnostics that are in no flood, or are examples of one.
func ShownAmong(diagnostics []Diagnostic, floods []Flood) []bool {
	isShown := slices.Repeat([]bool{true}, len(diagnostics))
	for _, flood := range floods {
		for _, i := range flood.Folded() {
			isShown[i] = false
		}
	}
	return isShown
}

// Hidden is a finding that is not reported.
type Hidden struct {
	Diagnostic
	// By is "comment" or "baseline".
	By string
}

// The exit codes.
const (
	ExitPassed = 0
	ExitFailed = 1
	ExitError  = 2
)

// CheckedBundle is one bundle of a result.
type CheckedBundle struct {
	Root   string
	IsWisk bool
	// Files counts its documents that were checked.
	Files int
}

// Kind returns "wisk" or "okf".
func (b CheckedBundle) Kind() string {
	if b.IsWisk {
		return "wisk"
	}
	return "okf"
}

// Result is all that a reporter sees.
type Result struct {
	// Diagnostics are what the mode reports, by path and position.
	Diagnostics []Diagnostic
	// Whole also has the old findings that a change mode leaves out. It is set only if a format asked for it.
	Whole []Diagnostic
	// Floods are among Diagnostics, the gravest and largest first.
	Floods []Flood
	// Hidden lists what Suppressed counts. It is set only on request.
	Hidden []Hidden
	// IsChange is true if only what a change causes is reported.
	IsChange bool
	// Review says what the change did. It is set only if a format asked for it.
	Review *Review
	// Files counts the documents checked; Suppressed, the findings that a comment or the baseline hid.
	Files, Suppressed int
	// Bundles are those that were checked, by path.
	Bundles []CheckedBundle
	// Commit is the one that was checked, if the mode knows it.
	Commit string
	// IsElsewhere is true if that commit is not the one that a GitHub job runs for. Its findings must not be uploaded.
	IsElsewhere bool
	// Notices are remarks on the run as a whole.
	Notices []string
	// Err is why nothing could be checked.
	Err      error
	ExitCode int
}

// Count returns the number of diagnostics of a severity.
func (r *Result) Count(severity Severity) int {
	count := 0
	for i := range r.Diagnostics {
		if r.Diagnostics[i].Severity == severity {
			count++
		}
	}
	return count
}

// Progress counts the documents of a running check, for another goroutine to show.
type Progress struct{ Done, Total atomic.Int64 }

// AwaitsApproval reports whether the finding needs a maintainer's approval, and does not have it.
func (d Diagnostic) AwaitsApproval() bool { return d.NeedsApproval && !d.IsApproved }

// AwaitingApproval returns the diagnostics that await approval.
func (r *Result) AwaitingApproval() []Diagnostic {
	var awaiting []Diagnostic
	for _, d := range r.Diagnostics {
		if d.AwaitsApproval() {
			awaiting = append(awaiting, d)
		}
	}
	return awaiting
}
