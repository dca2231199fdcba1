package settle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/match"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Finding is what a rule reported, with what the settings make of it. The reported one is shared, and never changed.
type Finding struct {
	*lint.Finding
	Severity lint.Severity
	// IsAllowed is true if the baseline has an allowance for the finding.
	IsAllowed bool
	// IsRequested is true if that allowance needs approval: it is new, and for a Wisk bundle.
	IsRequested bool
	IsApproved  bool
	// IsCommentedByLine is true if comments about its line silence it, and none about its whole file.
	IsCommentedByLine bool

	// predecessor is the finding that this one takes the place of. See lint.Rule.TakesOver.
	predecessor *lint.Finding
	identity    string
	// occurrence counts the earlier findings with the same identity and home.
	occurrence int
}

// NeedsApproval reports whether only a maintainer can let the finding through.
func (f Finding) NeedsApproval() bool { return f.IsRequested || f.Approval != lint.NoApproval }

// Reworded returns the finding with another message and help.
func (f Finding) Reworded(message, help string) Finding {
	reported := *f.Finding
	reported.Message = message
	reported.Help = help
	f.Finding = &reported
	return f
}

// Fingerprint is unique among a side's findings, and stays the same when lines shift.
func (f Finding) Fingerprint() string {
	return lint.Digest(f.identity, f.home(), strconv.Itoa(f.occurrence))
}

// home tells equal findings of different files apart, where no id does.
func (f Finding) home() string {
	if f.Subject != "" {
		return ""
	}
	return f.Path
}

// ForMatching returns what is needed to recognise the finding on another side.
func (f Finding) ForMatching() match.Finding {
	identity := f.identity
	if identity == "" {
		identity = f.Identity()
	}
	return match.Finding{Identity: identity, Path: f.Path, HasID: f.Subject != ""}
}

// Sort puts findings in the order of their paths, and in no way that depends on which goroutine found them.
func Sort(findings []Finding) {
	start := func(f Finding) int {
		if f.Span == nil {
			return 0
		}
		return f.Span.Start
	}
	// They come as a few runs that are each in order, which suits a merge sort.
	// Equal path fields of one file have no span, and so rely on keeping their order.
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Path != b.Path {
			return source.ComparePaths(a.Path, b.Path)
		}
		if a.Rule != b.Rule {
			return strings.Compare(a.Rule.ID, b.Rule.ID)
		}
		return cmp.Or(
			strings.Compare(a.Key, b.Key),
			a.Item-b.Item,
			start(a)-start(b),
			strings.Compare(a.Value, b.Value),
			strings.Compare(a.Message, b.Message),
			strings.Compare(a.Help, b.Help),
		)
	})
}

// identify gives each of the sorted findings its identity and its occurrence.
func identify(findings []Finding) []Finding {
	parallel.Each(len(findings), func(i int) { findings[i].identity = findings[i].Identity() })

	withID := map[string][]*Finding{}
	for i := range findings {
		f := &findings[i]
		if f.Subject != "" {
			withID[f.identity] = append(withID[f.identity], f)
		}
	}
	for _, equal := range withID {
		// A copy of a record has its id and usually a longer name.
		// Counting it last leaves the original's fingerprints alone.
		byNameLength := func(a, b *Finding) int { return len(source.Base(a.Path)) - len(source.Base(b.Path)) }
		slices.SortStableFunc(equal, byNameLength)
		for occurrence, f := range equal {
			f.occurrence = occurrence
		}
	}
	countWithinFiles(findings)
	return findings
}

// countWithinFiles gives their occurrence to the sorted findings that have no id to go by.
func countWithinFiles(findings []Finding) {
	var seen map[string]int
	for i := range findings {
		f := &findings[i]
		isFirst := i == 0 || f.Path != findings[i-1].Path
		isLast := i == len(findings)-1 || f.Path != findings[i+1].Path
		if isFirst && isLast {
			continue
		}
		if isFirst {
			seen = map[string]int{}
		}
		if f.Subject == "" {
			f.occurrence = seen[f.identity]
			seen[f.identity]++
		}
	}
}
