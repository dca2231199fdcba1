// Package fix writes repairs to the working tree, or shows them as a patch.
package fix

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Outcome says what Write did.
type Outcome struct {
	Findings, Files int
	// Skipped are the files whose bytes on disk are not the ones that were checked.
	Skipped []string
}

// Write replaces each repaired file whole, so that a full disk or a kill leaves either the old bytes or the new.
func Write(disk source.Disk, repairs engine.Repairs) (outcome Outcome, err error) {
	paths := slices.Sorted(maps.Keys(repairs))
	// Going by the listing keeps a write from passing through a symlinked folder.
	listed := source.New(disk, "")
	failures, written := make([]error, len(paths)), make([]bool, len(paths))
	// Each write waits for the disk, and a journal commits many waiting writes at once.
	const writers = 32
	parallel.EachOn(writers, len(paths), func(i int) {
		if current, err := listed.ReadPath(paths[i]); err == nil && current == repairs[paths[i]].Before {
			failures[i] = atomic.WriteFile(disk.OSPath(paths[i]), strings.NewReader(repairs[paths[i]].After))
			written[i] = true
		}
	})
	for i, path := range paths {
		switch {
		case failures[i] != nil:
			return outcome, fmt.Errorf("%s is unchanged, because it could not be written: %w", path, failures[i])
		case written[i]:
			outcome.Findings, outcome.Files = outcome.Findings+repairs[path].Fixed, outcome.Files+1
		default:
			outcome.Skipped = append(outcome.Skipped, path)
		}
	}
	return outcome, nil
}

// Diff writes the repairs as a patch for `git apply`.
func Diff(to io.Writer, repairs engine.Repairs, shown func(path string) string) error {
	label := func(name string) string {
		if quoted := strconv.Quote(name); len(quoted) != len(name)+2 {
			return strings.ReplaceAll(quoted, `\x1b`, `\033`)
		}
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	patches := parallel.Map(slices.Sorted(maps.Keys(repairs)), func(path string) string {
		return udiff.Unified(label("a/"+shown(path)), label("b/"+shown(path)), repairs[path].Before, repairs[path].After)
	})
	_, err := io.WriteString(to, strings.Join(patches, ""))
	return err
}
