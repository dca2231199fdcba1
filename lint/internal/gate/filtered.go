package gate

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Uncompared returns a loosening if the change may do to a Wisk bundle's records or settings what no rule can see,
// because git stores their old versions through a filter.
func (c *Change) Uncompared() []lint.Loosening {
	if !c.Old.Files.MetFiltered() {
		return nil
	}
	paths := slices.DeleteFunc(c.protectedPaths(), func(path string) bool { return !c.isChangedUnseen(path) })
	if len(paths) == 0 {
		return nil
	}
	placeOf := func(path string) lint.Place {
		place := lint.AtSpan(path, "filter", source.Span{})
		place.Gone = !c.Now.Files.Is(path, source.File)
		return place
	}
	loosening := lint.Loosening{
		Place:    placeOf(paths[0]),
		What:     "edits or deletes " + lint.Count(len(paths), "published file") + " that git stores through a filter",
		Effect:   ", so the earlier text cannot be compared",
		Help:     "undo that",
		Approval: lint.NeedsApproval,
	}
	if !c.Sides.IsStored && !loosening.Gone {
		loosening.Help += "; if the text is unchanged, run `git status`, which makes git look at it again"
	}
	for _, path := range paths[1:min(len(paths), mostShown+1)] {
		loosening.Related = append(loosening.Related, lint.Related{Place: placeOf(path), Message: "this one too"})
	}
	return []lint.Loosening{loosening}
}

// protectedPaths returns, sorted, the old side's settings, and its published records that may differ on the new side.
// Anyone may edit the wiki.
func (c *Change) protectedPaths() []string {
	var paths []string
	for _, change := range c.Bundles {
		if !mayBeWisk(change) {
			continue
		}
		if paths == nil {
			paths = c.Old.SettingsPaths()
		}
		wiki := source.Child(change.Before.Root, "wiki")
		for _, pair := range change.Pairs {
			old := pair.Old
			if old != nil && old.Unreadable && !source.Within(old.Path, wiki) && c.Sides.Published.Exists(old.Path) {
				paths = append(paths, old.Path)
			}
		}
	}
	slices.Sort(paths)
	return paths
}

// mayBeWisk is also true where Wisk looks for a bundle, if no record there can be read.
func mayBeWisk(change load.Change) bool {
	if change.Before.Wisk || change.After.Wisk {
		return true
	}
	isTyped := func(r *bundle.Record) bool { return r.Type != "" }
	isUnknown := change.After.Plan.MayBeWisk && !slices.ContainsFunc(change.After.Records, isTyped)
	return isUnknown && discover.IsWiskPlace(change.After.Root)
}

func (c *Change) isChangedUnseen(path string) bool {
	was := c.Old.Files.Filtered(path)
	if was == nil {
		return false
	}
	if now := c.Now.Files.Filtered(path); now != nil {
		return now.Digest != was.Digest
	}
	old, _ := c.Old.Files.Find(path)
	return c.Sides.IsStored || !c.Sides.Git.IsCheckedOut(old)
}
