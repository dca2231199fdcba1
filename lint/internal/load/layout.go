// Package load is the first stage of a check. It turns a snapshot into a Side: its settings, and each bundle's graph.
//
// Survey finds out cheaply what there is to check. A Loader then reads the bundles' files, except those that an
// earlier side or the cache already has. The checks for single files run here, while each file is at hand.
package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// IgnoreFile is at a bundle's root, and excludes files for every OKF tool.
const IgnoreFile = ".okfignore"

// IsSettings reports whether a file says what is checked, or how strictly.
func IsSettings(path string) bool {
	return path == config.FileName || path == baseline.FileName || source.Base(path) == IgnoreFile
}

// Scope is what the user asked to have checked.
type Scope struct {
	// Paths narrow the report.
	Paths []string
	// DefaultRoots are the bundles to check if neither Paths nor the config names any.
	DefaultRoots []string
}

// Layout is a snapshot with its settings, and with the places of the things to check.
type Layout struct {
	Files    *source.Snapshot
	Scope    Scope
	Config   *config.Config
	Baseline *baseline.Baseline
	// Fault says why the config or the baseline cannot be used. The defaults then stand in for it.
	Fault error
	discover.Found
	// Unmarked are the roots that are bundles only because they were on an old side.
	Unmarked []string

	roots source.Folders
	// allRoots also has the bundles outside the scope.
	allRoots func() []string
	// settingsKey changes with anything outside a bundle that says which of its files are read, and how.
	settingsKey func() string
	// noLooserThan, if set, is an old side. A file is then left out only if that side leaves it out too.
	noLooserThan *Layout
}

// Survey reads a snapshot's settings, and finds its bundles.
func Survey(files *source.Snapshot, scope Scope, rules lint.Rules) *Layout {
	settings, configErr := config.Load(files, rules)
	if configErr != nil {
		settings = &config.Config{}
	}
	accepted, baselineErr := baseline.Load(files, rules)
	if baselineErr != nil {
		accepted = &baseline.Baseline{}
	}
	request := discover.Request{Paths: scope.Paths, Roots: settings.Roots()}
	if request.Roots == nil {
		request.Roots = scope.DefaultRoots
	}
	l := &Layout{
		Files:    files,
		Scope:    scope,
		Config:   settings,
		Baseline: accepted,
		Fault:    cmp.Or(configErr, baselineErr),
		Found:    discover.Find(files, request),
	}
	l.roots = source.NewFolders(l.Roots)
	l.Others = slices.DeleteFunc(l.Others, settings.Excludes)
	l.allRoots = sync.OnceValue(func() []string {
		if len(scope.Paths) == 0 && len(scope.DefaultRoots) == 0 {
			return l.Roots
		}
		return discover.Find(files, discover.Request{Roots: settings.Roots()}).Roots
	})
	l.settingsKey = sync.OnceValue(func() string {
		return lint.Digest(settings.Text, strings.Join(l.Roots, "\x00"), fmt.Sprint(accepted.Tombstones()))
	})
	return l
}

// RootOf returns the root of the bundle that a path is or lies in.
func (l *Layout) RootOf(path string) (root string, found bool) { return l.roots.Innermost(path) }

func (l *Layout) withRoots(roots []string) *Layout {
	changed := *l
	changed.Roots = slices.Sorted(slices.Values(roots))
	changed.roots = source.NewFolders(roots)
	return &changed
}

// WithBundlesOf returns the layout with the bundles that an old side found and it did not, so that damaging a marker
// does not end a check. Bundles that a config names follow the config.
func (l *Layout) WithBundlesOf(old *Layout) *Layout {
	if len(l.Config.Bundles) > 0 || len(old.Config.Bundles) > 0 {
		return l
	}
	var lost []string
	for _, root := range old.Roots {
		if !l.roots.Hold(root) && l.Files.Is(root, source.Dir) {
			lost = append(lost, root)
		}
	}
	lost = append(lost, l.strayedFrom(old)...)
	if lost == nil {
		return l
	}
	// Without its marker, a bundle's subfolders can look like bundles of their own.
	lostFolders := source.NewFolders(lost)
	kept := slices.DeleteFunc(slices.Clone(l.Roots), func(root string) bool {
		return lostFolders.Hold(root) && !old.roots[root] && !discover.IsWiskRoot(root)
	})
	widened := l.withRoots(append(kept, lost...))
	widened.Unmarked = slices.Concat(l.Unmarked, lost)
	return widened
}

// NoLooserThan returns the same files under settings that leave out nothing which an old side checks.
// It returns the layout itself if that is so already.
func (l *Layout) NoLooserThan(old *Layout) *Layout {
	roots := l.strayedFrom(old)
	for _, root := range old.Roots {
		if l.roots[root] || l.Files.Is(root, source.Dir) {
			roots = append(roots, root)
		}
	}
	kept := source.NewFolders(roots)
	for _, root := range l.Roots {
		// A new root inside an old bundle would take its records out of that.
		if !kept[root] && (!kept.Hold(root) || discover.IsWiskRoot(root)) {
			roots = append(roots, root)
		}
	}
	slices.Sort(roots)
	ignoresOthers := func(root string) bool { return l.IgnoreText(root) != old.IgnoreTextFor(root, l) }
	if slices.Equal(roots, l.Roots) && l.Config.Text == old.Config.Text && !slices.ContainsFunc(roots, ignoresOthers) {
		return l
	}
	strict := l.withRoots(roots)
	strict.noLooserThan = old
	return strict
}

// SettingsPaths returns where the config, the baseline and each IgnoreFile would be.
func (l *Layout) SettingsPaths() []string {
	paths := []string{config.FileName, baseline.FileName}
	for _, root := range l.Roots {
		paths = append(paths, source.Child(root, IgnoreFile))
	}
	return paths
}

// HasFilteredSettings reports whether a filter of git's hides one of SettingsPaths.
func (l *Layout) HasFilteredSettings() bool {
	isFiltered := func(path string) bool { return l.Files.Filtered(path) != nil }
	return l.Files.MetFiltered() && slices.ContainsFunc(l.SettingsPaths(), isFiltered)
}

// IgnoreText returns a bundle's IgnoreFile. One that is missing or cannot be read excludes nothing.
func (l *Layout) IgnoreText(root string) string {
	text, _ := l.Files.ReadPath(source.Child(root, IgnoreFile))
	return text
}

// IgnoreTextFor returns what this old side ignores in a bundle of a later one, which may have moved since.
func (l *Layout) IgnoreTextFor(root string, later *Layout) string {
	if l.Files.Is(root, source.Dir) {
		return l.IgnoreText(root)
	}
	var texts []string
	for _, moved := range l.rootsMissingFrom(later) {
		if text := l.IgnoreText(moved); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// rootsMissingFrom returns the bundles, in the scope or not, whose folders a later side lacks.
func (l *Layout) rootsMissingFrom(later *Layout) []string {
	var missing []string
	for _, root := range l.allRoots() {
		if l.Files.Is(root, source.Dir) && !later.Files.Is(root, source.Dir) {
			missing = append(missing, root)
		}
	}
	return missing
}

// excluder returns the test for the files of a bundle that the settings leave out.
func (l *Layout) excluder(root string) func(path string) bool {
	own := excluderOf(l.Config, root, l.IgnoreText(root))
	if l.noLooserThan == nil {
		return own
	}
	earlier := excluderOf(l.noLooserThan.Config, root, l.noLooserThan.IgnoreTextFor(root, l))
	return func(path string) bool { return own(path) && earlier(path) }
}

func excluderOf(settings *config.Config, root, ignoreText string) func(path string) bool {
	patterns := source.ParsePatterns(root, ignoreText)
	return func(path string) bool { return patterns.Covers(path, false) || settings.Excludes(path) }
}

// kindOf returns the kind that the settings give a bundle.
func (l *Layout) kindOf(root string) config.Kind {
	kind := l.Config.Bundle(root).Kind
	if l.noLooserThan == nil || kind == config.Wisk {
		return kind
	}
	if earlier := l.noLooserThan.Config.Bundle(root).Kind; earlier != config.OKF {
		return earlier
	}
	return kind
}

// UnreadableFolders returns the folders that could not be listed, and are part of a bundle or may hold one.
func (l *Layout) UnreadableFolders() []string {
	return slices.DeleteFunc(slices.Clone(l.Unreadable), func(dir string) bool {
		inside := source.Join(dir, "index.md")
		if root, inBundle := l.RootOf(dir); inBundle {
			return l.excluder(root)(inside)
		}
		isWanted := slices.Contains(l.Scope.Paths, dir) || discover.IsUnderWisk(dir)
		return l.Files.ListError(dir).Untracked && !isWanted || l.Config.Excludes(inside)
	})
}

// tombstones returns the pruned records that may belong to a bundle. One whose path is in no bundle counts for all,
// since its bundle may have moved after the pruning.
func (l *Layout) tombstones(root string) []bundle.Tombstone {
	return slices.DeleteFunc(l.Baseline.Tombstones(), func(t bundle.Tombstone) bool {
		return !source.Within(t.Path, root) && l.roots.Hold(t.Path)
	})
}

// Covers reports whether a path lies in the scope.
func (s Scope) Covers(path string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(dir string) bool { return source.Within(path, dir) })
}
