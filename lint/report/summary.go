package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
)

// Summary is the one line that sums a result up.
func Summary(result *lint.Result) string {
	var counts []string
	for severity := lint.Error; severity > lint.Off; severity-- {
		if count := result.Count(severity); count > 0 {
			counts = append(counts, lint.Count(count, severity.String()))
		}
	}
	found := strings.Join(counts, ", ")
	switch {
	case found == "" && result.IsChange:
		found = "no new findings"
	case found == "":
		found = "no findings"
	case result.IsChange:
		found += " from this change"
	}
	if awaiting := len(result.AwaitingApproval()); awaiting > 0 {
		found += fmt.Sprintf(" (%d for a maintainer to approve)", awaiting)
	}
	if result.Suppressed > 0 {
		found += fmt.Sprintf(" (%d suppressed)", result.Suppressed)
	}
	return "Checked " + lint.Count(result.Files, "file") + ": " + found + "."
}

// bundlesLine names the bundles that were checked, or counts them if they are many.
func bundlesLine(bundles []lint.CheckedBundle, shown func(path string) string) string {
	const mostNamed = 8
	if len(bundles) > mostNamed {
		return lint.Count(len(bundles), "bundle") + ", which --format json lists."
	}
	var names []string
	for _, b := range bundles {
		root := cmp.Or(shown(b.Root), ".")
		names = append(names, fmt.Sprintf("%s (%s, %s)", root, b.Kind(), lint.Count(b.Files, "file")))
	}
	if len(names) == 1 {
		return "Bundle: " + names[0] + "."
	}
	return "Bundles: " + strings.Join(names, ", ") + "."
}
