package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/host"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// notebook is the file that lists what one agent has been told, a fingerprint to a line.
// If it cannot be kept, the agent is told things again, which does no harm.
type notebook string

// notebookOf puts it into the git folder, or outside git among the temporary files.
func notebookOf(gitDir string, event host.Event) notebook {
	folder := filepath.Join(gitDir, "wisk-lint-agents")
	if gitDir == "" {
		folder = filepath.Join(os.TempDir(), fmt.Sprint("wisk-lint-agents-", os.Getuid()))
		event.Agent += " " + event.Dir
	}
	return notebook(filepath.Join(folder, lint.Digest(event.Agent)))
}

// edit replaces the lines under a lock, since hooks run at the same time as each other.
func (n notebook) edit(change func(lines []string) []string) {
	isChanged := false
	_ = os.MkdirAll(filepath.Dir(string(n)), 0o700) // on failure, the next step fails too
	_ = lockedfile.Transform(string(n), func(text []byte) ([]byte, error) {
		isChanged = true
		return []byte(strings.Join(change(strings.Fields(string(text))), "\n")), nil
	})
	if !isChanged {
		change(nil)
	}
}

// update hands tell the findings that the agent has not heard of, and notes those that tell returns.
// It forgets the findings that are gone, so that one which comes back is told again.
func (n notebook) update(findings []lint.Diagnostic, tell func(untold []lint.Diagnostic) (told []lint.Diagnostic)) {
	if len(findings) == 0 && !source.IsFile(string(n)) {
		return // as after most tools
	}
	n.edit(func(lines []string) []string {
		slices.Sort(lines)
		var told, untold []lint.Diagnostic
		for _, d := range findings {
			if _, isTold := slices.BinarySearch(lines, d.Fingerprint); isTold {
				told = append(told, d)
			} else {
				untold = append(untold, d)
			}
		}
		var kept []string
		for _, d := range append(told, tell(untold)...) {
			kept = append(kept, d.Fingerprint)
		}
		return kept
	})
}

// addFailure notes why a check could not run, and reports whether that is news.
func (n notebook) addFailure(reason string) (isNew bool) {
	n.edit(func(lines []string) []string {
		mark := "failure-" + lint.Digest(reason)
		isNew = !slices.Contains(lines, mark)
		if isNew {
			lines = append(lines, mark)
		}
		return lines
	})
	return isNew
}

// clear empties the notebook, and deletes those of agents that have long been quiet.
func (n notebook) clear() {
	const kept = 7 * 24 * time.Hour
	folder := filepath.Dir(string(n))
	entries, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := entry.Info()
		if err == nil && (path == string(n) || time.Since(info.ModTime()) > kept) {
			_ = os.Remove(path) // another agent may have been first
		}
	}
}
