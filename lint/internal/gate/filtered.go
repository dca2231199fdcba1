package gate

import (
	"errors"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Uncompared returns a loosening if the change may do to a Wisk bundle's records or settings what no rule can see,
// because their old versions are encoded, as by one of git's filters.
func (c *Change) Uncompared() []lint.Loosening {
	var places []lint.Place
	for _, path := range c.mayBeEncoded() {
		if c.isChangedUnseen(path) {
			place := lint.AtSpan(path, "filter", source.Span{})
			place.Gone = !c.Now.Files.Is(path, source.File)
			places = append(places, place)
		}
	}
	if places == nil {
		return nil
	}
	loosening := lint.Loosening{
		Place:    places[0],
		What:     "edits or deletes " + lint.Count(len(places), "published file") + " that git stores in encoded form",
		Effect:   ", so the earlier text cannot be compared",
		Help:     "if nothing changed there, run `git status`, which makes git look again",
		Approval: lint.NeedsApproval,
	}
	for _, place := range places[1:min(len(places), mostShown+1)] {
		loosening.Hides = append(loosening.Hides, lint.Related{Place: place, Message: "this one too"})
	}
	return []lint.Loosening{loosening}
}

// mayBeEncoded returns the sorted paths of the old side's settings and typeless records that protect a Wisk bundle.
// Anyone may edit the wiki.
func (c *Change) mayBeEncoded() []string {
	var paths []string
	for _, change := range c.Bundles {
		if !mayBeWisk(change) {
			continue
		}
		root := change.Before.Root
		if c.Old.Files.MetFiltered() {
			paths = append(paths, config.FileName, baseline.FileName, source.Child(root, load.IgnoreFile))
		}
		isInWiki := func(path string) bool { return source.Within(path, source.Child(root, "wiki")) }
		paths = append(paths, slices.DeleteFunc(c.typeless(change), isInWiki)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// typeless returns the paths of the old documents that a change may concern, and whose type is unknown.
func (c *Change) typeless(change load.Change) []string {
	var paths []string
	for _, pair := range change.Pairs {
		if pair.Old != nil && pair.Old.Unreadable && pair.Old.Type == "" {
			paths = append(paths, pair.Old.Path)
		}
	}
	if len(change.Before.Records) > 0 {
		return paths
	}
	// A folder in which nothing could be read was not taken for a bundle.
	c.Old.Files.Walk(change.Before.Root, func(entry source.Entry) bool {
		if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !bundle.IsReserved(entry.Path) {
			paths = append(paths, entry.Path)
		}
		return true
	})
	return paths
}

// mayBeWisk is also true of a bundle in which no record can be read, and that could thus be of either kind.
func mayBeWisk(change load.Change) bool {
	isTyped := func(r *bundle.Record) bool { return r.Type != "" }
	isUnknown := change.After.Plan.MayBeWisk && !slices.ContainsFunc(change.After.Records, isTyped)
	return change.Before.Wisk || change.After.Wisk || isUnknown
}

func (c *Change) isChangedUnseen(path string) bool {
	if !isEncoded(c.Old.Files, path) {
		return false
	}
	if isEncoded(c.Now.Files, path) {
		return false // it is either the same, or has a finding of its own
	}
	old, _ := c.Old.Files.Find(path)
	now, exists := c.Now.Files.Find(path)
	isOnDisk := exists && now.Hash == ""
	return !isOnDisk || !c.Git.IsCheckedOut(old)
}

// isEncoded goes by the content too, since a change may take away the attribute that names the filter.
func isEncoded(files *source.Snapshot, path string) bool {
	text, err := files.ReadPath(path)
	_, isFiltered := errors.AsType[*source.FilteredError](err)
	return isFiltered || source.IsEncoded(text)
}
