// Package fix writes fixes to the working tree, or shows them as a patch.
package fix

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Outcome says what Write did.
type Outcome struct {
	// Findings counts those that were fixed in the Changed files.
	Findings int
	Changed  []string
	// Skipped are the files whose bytes on disk are not the ones that were checked.
	Skipped []string
}

// Write replaces each fixed file that still holds what was checked. One failure does not stop the other writes,
// and the error names the files that did change.
func Write(disk source.Disk, repairs engine.Repairs) (Outcome, error) {
	paths := slices.Sorted(maps.Keys(repairs))
	errs := make([]error, len(paths))
	// Each write waits for the disk, and a journal commits many waiting writes at once.
	const writers = 32
	parallel.EachOn(writers, len(paths), func(i int) {
		errs[i] = writeRepair(disk, paths[i], repairs[paths[i]])
	})

	var outcome Outcome
	var failures []string
	for i, path := range paths {
		switch err := errs[i]; {
		case err == nil:
			outcome.Findings += repairs[path].Fixed
			outcome.Changed = append(outcome.Changed, path)
		case errors.Is(err, safefile.ErrChanged), errors.Is(err, safefile.ErrSymlink):
			outcome.Skipped = append(outcome.Skipped, path)
		default:
			failures = append(failures, fmt.Sprintf("%s (%v)", path, errors.Unwrap(err)))
		}
	}
	if len(failures) > 0 {
		return outcome, writeError(failures, outcome.Changed)
	}
	return outcome, nil
}

func writeRepair(disk source.Disk, path string, repair engine.Repair) error {
	replace := func(before, after string) error {
		return safefile.Write(disk.OSPath(path), []byte(after), safefile.Options{Root: disk.Root, Expect: &before})
	}
	err := replace(repair.Before, repair.After)
	if errors.Is(err, safefile.ErrChanged) && !strings.Contains(repair.Before, "\r") {
		// The staged text was checked, and git may have checked it out with other line ends.
		return replace(withCRLF(repair.Before), withCRLF(repair.After))
	}
	return err
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func writeError(failures, changed []string) error {
	const mostFailures = 10
	message := "could not write " + lint.Count(len(failures), "file") + ", left unchanged: "
	message += strings.Join(failures[:min(len(failures), mostFailures)], ", ")
	if len(failures) > mostFailures {
		message += fmt.Sprintf(" and %d more", len(failures)-mostFailures)
	}
	if len(changed) == 0 {
		return errors.New(message + "; no file was changed")
	}
	return fmt.Errorf("%s; changed %s: %s", message, lint.Count(len(changed), "file"), strings.Join(changed, ", "))
}

// Sweep deletes the temporary files that a killed run left beside the checked files.
func Sweep(disk source.Disk, files *source.Snapshot, isChecked func(path string) bool) {
	// Going by the disk's own listing keeps the walk out of symlinked folders.
	onDisk := source.New(disk, "")
	var visit func(folder string)
	visit = func(folder string) {
		hasChecked := false
		for _, entry := range files.List(folder) {
			if entry.Kind == source.Dir {
				visit(entry.Path)
				continue
			}
			hasChecked = hasChecked || isChecked(entry.Path)
		}
		if folder == "" || hasChecked && onDisk.Is(folder, source.Dir) {
			safefile.Sweep(disk.OSPath(folder))
		}
	}
	visit("")
}
