package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return source.Within(path, dir) })
}

func isSettings(path string) bool {
	return path == config.FileName || path == baseline.FileName || source.Base(path) == okfignore
}

// covers reports whether a path lies in the requested ones.
func (c *check) covers(path string) bool { return len(c.Paths) == 0 || withinAny(path, c.Paths) }

// isRequested reports whether findings in a file are reported. Those about the gate and the declarations always are.
func (c *check) isRequested(path string) bool {
	return c.covers(path) || isSettings(path) || strings.HasSuffix(path, ".schema.sql")
}

// findTouched reports whether the bundles have to be loaded: they need not, if the change cannot bear on them.
func (c *check) findTouched() bool {
	if len(c.Sides.Old) == 0 || c.Sides.Verify == nil {
		return true
	}
	// Beyond this many files a change is an import, and the copies on disk are trusted by their hashes.
	const mostVerified = 256
	old := c.oldSide(c.Sides.Old[0])
	touched, verified := len(c.Sides.Old) > 1 || c.All || c.WantWhole, 0
	for difference := range source.Diff(old.files, c.Sides.New) {
		if !c.bearsOnBundles(old, difference) {
			continue
		}
		if touched, verified = true, verified+1; verified > mostVerified {
			break
		}
		if difference.New.Path != "" && difference.New.Kind == source.File && difference.New.Hash != "" {
			c.fail(c.Sides.Verify(difference.New))
		}
	}
	return touched
}

func (c *check) bearsOnBundles(old *side, difference source.Difference) bool {
	path, was, now := difference.Path(), difference.Old, difference.New
	switch {
	case c.current.roots.Hold(path) || old.roots.Hold(path) || isSettings(path):
		return true
	case now.Path == "" || was.Path != "" && was.Kind != now.Kind:
		return true // it may be the target of a link
	case strings.HasSuffix(path, ".sql") || len(c.current.config.Schemas) > 0 && slices.ContainsFunc([]string{".json", ".yaml", ".yml"}, func(e string) bool { return strings.HasSuffix(path, e) }):
		return true
	case !bundle.IsMarkdown(path) || now.Kind != source.File:
		return false
	case source.Base(source.Parent(path)) == "specs" || slices.ContainsFunc(c.current.config.Bundles, func(b config.Bundle) bool { return b.Specs == source.Parent(path) && b.Specs != "" }):
		return true
	case was.Path == "":
		return false
	}
	anchors := document.Load(c.Sides.New.Read(now)).Anchors()
	slices.Sort(anchors)
	return slices.ContainsFunc(document.Load(old.files.Read(was)).Anchors(), func(anchor string) bool {
		_, kept := slices.BinarySearch(anchors, anchor)
		return !kept
	})
}

func (c *check) unmergedError() error {
	unmerged := slices.DeleteFunc(slices.Clone(c.Sides.Unmerged), func(path string) bool {
		return !isSettings(path) && !withinAny(path, c.current.found.Roots) && !slices.Contains(c.current.found.Others, path)
	})
	if len(unmerged) == 0 {
		return nil
	}
	const mostNamed = 5
	if len(unmerged) > mostNamed {
		unmerged = append(unmerged[:mostNamed], fmt.Sprintf("and %d more", len(unmerged)-mostNamed))
	}
	return fmt.Errorf("the index has unmerged files: %s; resolve the conflicts and `git add` them", strings.Join(unmerged, ", "))
}

// missingError refuses a path or a configured bundle that is on no side.
func (c *check) missingError() error {
	exists := func(path string) bool {
		return c.Sides.New.Exists(path) || slices.ContainsFunc(c.Sides.Old, func(old *source.Snapshot) bool { return old.Exists(path) }) ||
			len(c.Sides.Old) > 0 && c.Sides.Disk.Exists(path)
	}
	for _, path := range c.Paths {
		if !exists(path) {
			return fmt.Errorf("%s does not exist", path)
		}
	}
	for _, root := range c.current.found.Roots {
		switch {
		case exists(root) && (len(c.Sides.Old) > 0 || c.Sides.New.Is(root, source.Dir)):
		case len(c.current.config.Bundles) > 0:
			at := source.NewLines(c.current.config.Text).Position(c.current.config.BundlesSpan.Start)
			return fmt.Errorf("%s:%d:%d: the bundle %q does not exist, or is not a folder that git sees", config.FileName, at.Line, at.Column, root)
		default:
			return fmt.Errorf("WISK_PATH names %s, which is not a folder that git sees", root)
		}
	}
	return nil
}

// ErrNothingToCheck is wrapped by the error for a check that found no file to look at.
var ErrNothingToCheck = errors.New("nothing to check")

// emptyError refuses a whole check that looked at nothing, so that it cannot pass for a clean one.
func (c *check) emptyError() error {
	if len(c.current.found.Roots) == 0 && (len(c.Paths) == 0 || slices.Contains(c.Paths, "")) {
		if dir, found := discover.Unclaimed(c.Sides.New, c.current.config.Excludes); found {
			dir = cmp.Or(dir, ".")
			return fmt.Errorf("%w: found no bundle, though most of the Markdown has a type; add `bundles: [%q]` to %s, or run `wisk-lint %s`; if those files are not knowledge, list them under `exclude` there", ErrNothingToCheck, dir, config.FileName, dir)
		}
	}
	if len(c.Paths) == 0 && (len(c.Sides.Old) > 0 || c.MayBeEmpty && len(c.current.found.Roots) == 0) || len(c.current.unreadableFolders()) > 0 {
		return nil
	}
	empty := slices.Clone(c.Paths)
	found := false
	fill := func(s *side) {
		s.checkedFiles(func(file string) {
			if (!found || len(empty) > 0) && (!discover.IsWorkflow(file) || len(c.Paths) > 0 && !slices.Contains(c.Paths, "")) {
				found, empty = true, slices.DeleteFunc(empty, func(path string) bool { return source.Within(file, path) })
			}
		})
	}
	fill(c.current)
	for _, root := range c.current.found.Roots {
		// Right after `wisk init`, the bundle is rightly without a record of its own.
		if (!found || len(empty) > 0) && discover.IsWiskRoot(root) && len(c.current.bundle(root).Installed) > 0 && !c.current.holdsMarkdown(root) {
			found, empty = true, slices.DeleteFunc(empty, func(path string) bool { return source.Within(root, path) })
		}
	}
	for i := 0; i < len(c.Sides.Old) && len(empty) > 0; i++ {
		fill(c.oldSide(c.Sides.Old[i]))
	}
	if len(c.Sides.Old) > 0 {
		// Knowledge that is not added yet is no reason to refuse a commit that leaves it out.
		empty = slices.DeleteFunc(empty, func(path string) bool {
			return path == "" || len(discover.Find(c.Sides.Disk, discover.Request{Paths: []string{path}}).Roots) > 0
		})
		found = true
	}
	switch {
	case len(empty) > 0 && empty[0] != "":
		return fmt.Errorf("%w in %s: it holds no document, skill or Skill Forge record, or only what git, .okfignore or the config leaves out", ErrNothingToCheck, empty[0])
	case !found || len(empty) > 0:
		return fmt.Errorf("%w: found no bundle or skill package that is not excluded; name the folder, as in `wisk-lint ./knowledge`, or list it under `bundles` in %s", ErrNothingToCheck, config.FileName)
	}
	return nil
}

func (c *check) countFiles() (count int) {
	c.current.checkedFiles(func(path string) {
		if c.covers(path) {
			count++
		}
	})
	return count
}

func (c *check) checkedBundles() []lint.CheckedBundle {
	var bundles []lint.CheckedBundle
	for _, root := range c.current.found.Roots {
		b := c.current.bundle(root)
		checked := lint.CheckedBundle{Root: root, IsWisk: b.Wisk}
		for _, r := range b.Records {
			if c.covers(r.Path) {
				checked.Files++
			}
		}
		bundles = append(bundles, checked)
	}
	return bundles
}

// isOnDeclaration reports whether a rule for a bundle speaks of a file outside it, such as a spec document.
func (c *check) isOnDeclaration(f *lint.Finding) bool {
	_, isForBundles := lint.CheckOf[lint.OnBundle](f.Rule)
	return isForBundles && !c.current.roots.Hold(f.Path)
}
