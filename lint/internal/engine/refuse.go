package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/strict"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// This file has the reasons to refuse a check, so that one which looked at nothing cannot pass for a clean one.

// ErrNothingToCheck is wrapped by the error for a check that found no file to look at.
var ErrNothingToCheck = errors.New("nothing to check")

func (c *check) unmergedError(now *load.Layout) error {
	var unmerged []string
	for _, path := range c.Sides.Unmerged {
		_, inBundle := now.RootOf(path)
		if inBundle || load.IsSettings(path) || slices.Contains(now.Others, path) {
			unmerged = append(unmerged, path)
		}
	}
	if unmerged == nil {
		return nil
	}
	const mostNamed = 5
	if len(unmerged) > mostNamed {
		unmerged = append(unmerged[:mostNamed], fmt.Sprintf("and %d more", len(unmerged)-mostNamed))
	}
	names := strings.Join(unmerged, ", ")
	return fmt.Errorf("the index has unmerged files: %s; resolve the conflicts and `git add` them", names)
}

// missingError refuses a path or a configured bundle that is on no side.
func (c *check) missingError(now *load.Layout) error {
	for _, path := range c.Scope.Paths {
		if !c.existsOnAnySide(path) {
			return fmt.Errorf("%s does not exist", path)
		}
	}
	for _, root := range now.Roots {
		if now.Files.Is(root, source.Dir) || c.Sides.IsChange() && c.existsOnAnySide(root) {
			continue
		}
		if len(now.Config.Bundles) == 0 {
			return fmt.Errorf("WISK_PATH names %s, which is not a folder that git sees", root)
		}
		at := source.NewLines(now.Config.Text).Position(now.Config.BundlesSpan.Start)
		message := fmt.Sprintf("the bundle %q does not exist, or is not a folder that git sees", root)
		return &strict.Error{Path: config.FileName, At: at, Message: message}
	}
	return nil
}

func (c *check) existsOnAnySide(path string) bool {
	has := func(files *source.Snapshot) bool { return files.Exists(path) }
	return has(c.Sides.New) || slices.ContainsFunc(c.Sides.Old, has) || c.Sides.IsChange() && has(c.Sides.Disk)
}

// emptyError refuses a check in which the repository, or a path that was named, has nothing to look at.
func (c *check) emptyError(s *sides, found *analysis) error {
	if c.isOldSide || len(s.now.UnreadableFolders()) > 0 {
		return nil
	}
	paths := c.Scope.Paths
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, path := range paths {
		if path == "" {
			if err := c.emptyRepositoryError(s, found); err != nil {
				return err
			}
		} else if !c.holdsChecked(s, found, path) && !c.heldOrWillHold(s, path) {
			return fmt.Errorf("%w in %s: it holds no document, skill or Skill Forge record, "+
				"or only what git, .okfignore or the config leaves out", ErrNothingToCheck, path)
		}
	}
	return nil
}

func (c *check) emptyRepositoryError(s *sides, found *analysis) error {
	hasBundles := len(s.now.Roots) > 0
	if !hasBundles {
		if dir, isTyped := discover.Unclaimed(s.now.Files, s.now.Config.Excludes); isTyped {
			return fmt.Errorf("%w: found no bundle, though most of the Markdown has a type; "+
				"add `bundles: [%q]` to %s, "+
				"or run `wisk-lint %[2]s`; if those files are not knowledge, list them under `exclude` there",
				ErrNothingToCheck, cmp.Or(dir, "."), config.FileName)
		}
	}
	if c.Sides.IsChange() || c.MayBeEmpty && !hasBundles || c.holdsChecked(s, found, "") {
		return nil
	}
	return fmt.Errorf("%w: found no bundle or skill package that is not excluded; name the folder, as in "+
		"`wisk-lint ./knowledge`, or list it under `bundles` in %s", ErrNothingToCheck, config.FileName)
}

// holdsChecked reports whether anything was checked at or below a path. A workflow alone is no knowledge.
func (c *check) holdsChecked(s *sides, found *analysis, path string) bool {
	for _, listing := range listingsOf(s) {
		for file := range listing.paths {
			if source.Within(file, path) {
				return true
			}
		}
	}
	for _, file := range found.checked {
		if source.Within(file, path) && (path != "" || !discover.IsWorkflow(file)) {
			return true
		}
	}
	return slices.ContainsFunc(s.now.Bundles, func(b *load.Bundle) bool {
		return source.Within(b.Root, path) && c.isJustSetUp(b)
	})
}

// isJustSetUp reports whether a bundle has only what `wisk init` installed, and not even an excluded or ignored record.
func (c *check) isJustSetUp(b *load.Bundle) bool {
	hasOwn := false
	c.Sides.Disk.Walk(b.Root, func(entry source.Entry) bool {
		hasOwn = hasOwn || entry.Kind == source.File && bundle.IsMarkdown(entry.Path)
		return !hasOwn && entry.Path != bundle.ManagedFolder(b.Root)
	})
	return len(b.Installed) > 0 && !hasOwn
}

// heldOrWillHold reports whether a change empties a path, or leaves out knowledge there that is not added yet.
func (c *check) heldOrWillHold(s *sides, path string) bool {
	isBelow := func(r *bundle.Record) bool { return source.Within(r.Path, path) }
	for _, old := range s.old {
		for _, b := range old.Bundles {
			if slices.ContainsFunc(b.Records, isBelow) {
				return true
			}
		}
	}
	return c.Sides.IsChange() && len(discover.Find(c.Sides.Disk, discover.Request{Paths: []string{path}}).Roots) > 0
}
