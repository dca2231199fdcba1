package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// takenOut is the paths of the Wisk records that only the old settings would check, by the setting that is the cause.
type takenOut struct {
	byExclude, byBundles []string
	// byIgnoreFile is by the bundle's root.
	byIgnoreFile map[string][]string
}

func (c *Change) takenOut() takenOut {
	out := takenOut{byIgnoreFile: map[string][]string{}}
	if c.Strict == c.Now {
		return out
	}
	for r := range c.wiskRecords {
		root, _ := c.Strict.RootOf(r.Path)
		nowRoot, inBundle := c.Now.RootOf(r.Path)
		b := c.Now.Bundle(root)
		switch {
		case r.Type == "" && (bundle.IsGuide(r.Path) || bundle.IsReserved(r.Path)):
		case !inBundle || nowRoot != root || b == nil:
			out.byBundles = append(out.byBundles, r.Path)
		case b.TrackedAt(r.Path) == nil && c.Now.Config.Excludes(r.Path):
			out.byExclude = append(out.byExclude, r.Path)
		case b.TrackedAt(r.Path) == nil:
			out.byIgnoreFile[root] = append(out.byIgnoreFile[root], r.Path)
		case !b.Wisk && c.Now.Config.Text != c.Old.Config.Text && r.Definition != nil:
			out.byBundles = append(out.byBundles, r.Path)
		}
	}
	return out
}

// candidate is a loosening that may be the cause for taking some files out of the check.
type candidate struct {
	lint.Loosening
	covers func(path string) bool
}

// blame returns the candidates, of which those that take some of the paths out need approval. For paths that none
// explains, it adds a loosening at the fallback.
func (c *Change) blame(paths []string, candidates []candidate, fallback lint.Place) []lint.Loosening {
	loosenings := make([]lint.Loosening, len(candidates))
	for i, each := range candidates {
		loosenings[i] = each.Loosening
	}
	// Each round tries every candidate and every path.
	const mostBlamed = 20
	for round := 0; round < mostBlamed && len(paths) > 0; round++ {
		at := slices.IndexFunc(candidates, func(each candidate) bool { return each.covers(paths[0]) })
		if at < 0 {
			break
		}
		covers := candidates[at].covers
		own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !covers(path) })
		paths = slices.DeleteFunc(slices.Clone(paths), covers)
		loosenings[at] = c.takingOut(loosenings[at], own)
	}
	if len(paths) > 0 {
		rest := lint.Loosening{Place: fallback, What: "alters what " + fallback.Path + " leaves out"}
		loosenings = append(loosenings, c.takingOut(rest, paths))
	}
	return loosenings
}

func (c *Change) takingOut(loosening lint.Loosening, paths []string) lint.Loosening {
	if len(paths) == 1 {
		loosening.Effect = ", and so takes " + lint.Quote(paths[0]) + " out of Wisk's checks"
	} else {
		loosening.Effect = fmt.Sprintf(", and so takes %d records out of Wisk's checks, such as %s",
			len(paths), lint.Quote(paths[0]))
	}
	taken := source.NewFolders(paths)
	return needingApproval(loosening, c.wouldHide(func(f settle.Finding) bool { return taken[f.Path] }))
}

func (c *Change) ofIgnoreFiles(out takenOut) []lint.Loosening {
	var loosenings []lint.Loosening
	for _, b := range c.Now.Bundles {
		was, now := c.Old.IgnoreTextFor(b.Root, c.Now.Layout), c.Now.IgnoreText(b.Root)
		if now == "" || now == was {
			continue
		}
		path := source.Join(b.Root, load.IgnoreFile)
		candidates := slices.Concat(addedLines(path, was, now), droppedExceptions(path, was, now))
		wholeFile := lint.AtSpan(path, "", source.Span{})
		loosenings = append(loosenings, c.blame(out.byIgnoreFile[b.Root], candidates, wholeFile)...)
	}
	return loosenings
}

func covering(patterns source.Patterns) func(path string) bool {
	return func(path string) bool { return patterns.Covers(path, false) }
}

func addedLines(path, was, now string) []candidate {
	var added []candidate
	root := source.Parent(path)
	earlier := source.ParsePatterns(root, was)
	lines := source.NewLines(now)
	for number := 1; number <= lines.Count(); number++ {
		line := lines.Line(number)
		patterns := source.ParsePatterns(root, line.Of(now))
		if patterns.ExcludeBeyond(earlier) {
			what := "excludes " + lint.Quote(strings.TrimSpace(line.Of(now)))
			loosening := lint.Loosening{Place: lint.AtSpan(path, "", line), What: what}
			added = append(added, candidate{loosening, covering(patterns)})
		}
	}
	return added
}

func droppedExceptions(path, was, now string) []candidate {
	linesOf := func(text string) []string {
		var lines []string
		for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
			lines = append(lines, strings.TrimRight(line, " \r\n"))
		}
		return lines
	}
	root := source.Parent(path)
	if !source.ParsePatterns(root, now).ExcludeBeyond(nil) {
		return nil // with nothing excluded, no exception is needed
	}
	isKept := map[string]bool{}
	for _, line := range linesOf(now) {
		isKept[line] = true
	}
	var dropped []candidate
	for _, line := range linesOf(was) {
		if excepted, isException := strings.CutPrefix(line, "!"); isException && !isKept[line] {
			place := lint.AtSpan(path, "", source.LineAt(now, 0))
			loosening := lint.Loosening{Place: place, What: "drops the exception " + lint.Quote(line)}
			dropped = append(dropped, candidate{loosening, covering(source.ParsePatterns(root, excepted))})
		}
	}
	return dropped
}

// ofMarkers finds the bundles that later checks will not discover.
func (c *Change) ofMarkers() []lint.Loosening {
	var loosenings []lint.Loosening
	for _, root := range c.Now.Unmarked {
		b := c.Now.Bundle(root)
		if b == nil || len(b.Records) == 0 || c.hasStrayed(root) {
			continue
		}
		place := lint.AtSpan(source.Join(root, "index.md"), "marker", source.Span{})
		place.Gone = !c.Now.Files.Is(place.Path, source.File)
		what := "leaves nothing that marks " + lint.Quote(root) + " as a bundle, so later checks will not find it"
		loosening := lint.Loosening{Place: place, What: what}
		if b.Wisk && len(c.WiskRoots) > 0 {
			loosening.Approval = lint.NeedsApproval
		}
		loosenings = append(loosenings, loosening)
	}
	return loosenings
}

func (c *Change) hasStrayed(root string) bool {
	return slices.ContainsFunc(c.Bundles, func(change load.Change) bool {
		return change.After.Root == root && c.strays(change)
	})
}

// strays reports whether a change moves a Wisk bundle from a place of Wisk's to one where Wisk does not look.
func (c *Change) strays(change load.Change) bool {
	from, to := change.Before.Root, change.After.Root
	if !change.Before.Wisk || from == to || len(change.After.Records) == 0 || !discover.IsWiskPlace(from) {
		return false
	}
	if c.Now.Files.Exists(from) && !c.Now.Files.Is(from, source.Dir) {
		return false // a symlink leads there
	}
	project := source.Parent(source.Parent(from))
	if project != "" && !c.Now.Files.Exists(project) {
		project = source.Parent(source.Parent(to)) // the whole project moved
	}
	return to != source.Join(project, ".wisk/knowledge")
}

func (c *Change) ofMoves() []lint.Loosening {
	var loosenings []lint.Loosening
	for _, change := range c.Bundles {
		if !c.strays(change) {
			continue
		}
		from, to := lint.Quote(change.Before.Root), lint.Quote(change.After.Root)
		loosenings = append(loosenings, lint.Loosening{
			Place:    lint.AtSpan(change.After.Records[0].Path, "moved", source.Span{}),
			What:     "moves the bundle " + from + " to " + to + ", where Wisk does not look",
			Approval: lint.NeedsApproval,
		})
	}
	return loosenings
}

// ofShadows finds a new bundle at the place where Wisk looks first, beside an old one that Wisk then no longer reads.
func (c *Change) ofShadows() []lint.Loosening {
	var loosenings []lint.Loosening
	for _, change := range c.Bundles {
		root := change.After.Root
		if len(change.Before.Records) > 0 || len(change.After.Records) == 0 || !discover.IsWiskRoot(root) {
			continue
		}
		project := source.Parent(source.Parent(root))
		for _, old := range c.WiskRoots {
			isOutranked := old == source.Join(project, "knowledge") ||
				old == source.Join(project, ".wikiskill/knowledge")
			if !isOutranked || old == root || !c.Now.Files.Is(old, source.Dir) {
				continue
			}
			loosenings = append(loosenings, lint.Loosening{
				Place:    lint.AtSpan(change.After.Records[0].Path, "shadows", source.Span{}),
				What:     "adds the bundle " + lint.Quote(root) + ", which Wisk reads in place of " + lint.Quote(old),
				Approval: lint.NeedsApproval,
			})
		}
	}
	return loosenings
}

// ofExcludedPlaces finds the records of runs and their contracts that a change adds where the config has long excluded
// files. Wisk knows nothing of that config, and reads them all the same.
func (c *Change) ofExcludedPlaces() []lint.Loosening {
	if len(c.WiskRoots) == 0 || len(c.Now.Config.Exclude) == 0 || len(c.Strict.Bundles) == 0 {
		return nil
	}
	var added []string
	for difference := range source.Diff(c.Old.Files, c.Now.Files) {
		if file := difference.New; file.Kind == source.File && c.isUncheckedRecord(file.Path) {
			added = append(added, file.Path)
		}
	}
	if added == nil {
		return nil
	}
	return []lint.Loosening{{
		Place:    lint.AtSpan(added[0], "excluded", source.Span{}),
		What:     "adds " + lint.Count(len(added), "record") + " that Wisk reads and the config excludes",
		Approval: lint.NeedsApproval,
	}}
}

func (c *Change) isUncheckedRecord(path string) bool {
	root, inBundle := c.Strict.RootOf(path)
	b := c.Strict.Bundle(root)
	if !inBundle || b == nil || !b.Wisk || !bundle.IsMarkdown(path) || b.TrackedAt(path) != nil {
		return false
	}
	isIgnoredByWisk := source.ParsePatterns(root, c.Now.IgnoreText(root)).Covers(path, false)
	if !c.Now.Config.Excludes(path) || isIgnoredByWisk {
		return false
	}
	fields := document.Load(c.Now.Files.ReadPath(path)).Salvage()
	definition := assets.Type(strings.TrimSpace(fields["type"]))
	before := document.Load(c.Old.Files.ReadPath(path)).Salvage()
	if before["type"] == fields["type"] && before["id"] == fields["id"] {
		return false // it was such a record already
	}
	// An excluded page of the wiki changes no contract and no run.
	return definition != nil && definition.Traits.CitesIn == "" && !c.wasThere(fields["id"])
}

// wasThere reports whether an old bundle has a record with an id. Moving that out of the check is its deletion.
func (c *Change) wasThere(id string) bool {
	return slices.ContainsFunc(c.Old.Bundles, func(b *load.Bundle) bool {
		r := b.ByID(id)
		return r != nil && r.Origin == bundle.Tracked && c.Now.Record(r.Path) == nil
	})
}
