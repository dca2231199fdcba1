package report

import (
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
	if result.Suppressed > 0 {
		found += fmt.Sprintf(" (%d suppressed)", result.Suppressed)
	}
	return "Checked " + lint.Count(result.Files, "file") + ": " + found + "."
}
