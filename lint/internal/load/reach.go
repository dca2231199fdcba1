package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Reach is how far a change goes: which bundles it edits, and which it cannot matter to.
type Reach struct {
	// Untouched holds the roots of the bundles whose own documents and settings stay as they were.
	Untouched source.Folders
	// Unaffected are those among them whose findings are sure to stay too. They need not be loaded.
	Unaffected []*Plan
	// Affected are the plans of all the other bundles.
	Affected []*Plan

	footprints map[string]cache.Footprint
}

// Everything is the reach of a check that has to load every bundle.
func Everything(plans []*Plan) *Reach { return &Reach{Affected: plans} }

// Skipped returns the roots of the unaffected bundles.
func (r *Reach) Skipped() source.Folders {
	roots := source.Folders{}
	for _, plan := range r.Unaffected {
		roots[plan.Context.Root] = true
	}
	return roots
}

// edits is what a change does, as far as bundles can see it.
type edits struct {
	hasSettings bool
	// anyRemoved is true if a file is deleted or moved. Any document may name it.
	anyRemoved bool
	// anyVisible is true if some difference is one that rules for bundles can see, and folders holds those above them.
	anyVisible bool
	folders    source.Folders
	// stored are the new versions of files in bundles, and of settings.
	stored []source.Entry
}

// isVisible reports whether a rule for bundles can see a difference. Of a file that is neither Markdown nor a
// .gitignore, such a rule sees only that it is there: see bundle.Tree. Declarations are the exception, and their reads
// are compared apart.
func isVisible(d source.Difference) bool {
	isEdit := d.Old.Path == d.New.Path && d.Old.Kind == d.New.Kind
	return !isEdit || bundle.IsMarkdown(d.Path()) || source.Base(d.Path()) == bundle.GitIgnoreFile
}

func editsBetween(old, now *Layout) edits {
	e := edits{folders: source.Folders{}}
	for difference := range source.Diff(old.Files, now.Files) {
		path := difference.Path()
		e.hasSettings = e.hasSettings || IsSettings(path)
		e.anyRemoved = e.anyRemoved || difference.New.Path == ""
		isStored := difference.New.Kind == source.File && difference.New.Hash != ""
		if isStored && (IsSettings(path) || now.roots.Hold(path)) {
			e.stored = append(e.stored, difference.New)
		}
		if !isVisible(difference) {
			continue
		}
		e.anyVisible = true
		for dir := path; dir != "" && !e.folders[source.Parent(dir)]; {
			dir = source.Parent(dir)
			e.folders[dir] = true
		}
	}
	return e
}

// Reach finds out how far a change from an old side goes, if the new one is stored in git. It skips no bundle unless
// maySkip is set. Its error is that of a changed file whose object is damaged.
func (l *Loader) Reach(now, old *Layout, plans []*Plan, maySkip bool) (*Reach, error) {
	e := editsBetween(old, now)
	// Beyond this many files a change is an import, and the copies on disk are trusted by their hashes.
	const mostVerified = 256
	if err := cmp.Or(parallel.Map(e.stored[:min(len(e.stored), mostVerified)], l.Sides.Git.Verify)...); err != nil {
		return nil, err
	}
	reach := &Reach{Untouched: source.Folders{}, footprints: l.Cache.LoadFootprints()}
	maySkip = maySkip && !e.anyRemoved
	hasSameRoots := slices.Equal(now.Roots, old.Roots)
	for _, plan := range plans {
		root := plan.Context.Root
		isUntouched := !e.hasSettings && hasSameRoots && !e.folders[root]
		reach.Untouched[root] = isUntouched
		if isUntouched && maySkip && plan.Fault == nil && old.Files.Agrees(plan.Reads.All()) {
			if settled, isUnaffected := reach.settle(plan, old, e); isUnaffected {
				reach.Unaffected = append(reach.Unaffected, settled)
				continue
			}
		}
		reach.Affected = append(reach.Affected, plan)
	}
	return reach, nil
}

// settle reports whether an untouched bundle is sure to have the same findings on both sides, and its kind is known.
// If so, it returns the plan with that kind.
func (r *Reach) settle(plan *Plan, old *Layout, e edits) (*Plan, bool) {
	footprint := r.footprints[plan.Context.Root]
	if footprint.Key == "" || footprint.Key != plan.footprintKey() {
		return plan, !e.anyVisible && !plan.MayBeWisk
	}
	if footprint.IsWisk {
		plan = plan.AsWisk()
	}
	return plan, !e.anyVisible || plan.layout.Files.Agrees(footprint.Reads) && old.Files.Agrees(footprint.Reads)
}

// footprintKey is "" if git has no hash for the bundle's folder yet.
func (p *Plan) footprintKey() string {
	folder, _ := p.layout.Files.Find(p.Context.Root)
	if folder.Hash == "" {
		return ""
	}
	return lint.Digest(folder.Hash, p.Context.Version, p.Context.Declared.Digest, p.layout.settingsKey())
}

// SaveFootprints notes what the rules have read for the bundles of a side, so that a later check can skip them.
func (l *Loader) SaveFootprints(reach *Reach, side *Side) {
	if reach.footprints == nil {
		return
	}
	footprints := maps.Clone(reach.footprints)
	hasChanged := false
	for _, b := range side.Bundles {
		key := b.Plan.footprintKey()
		if key == "" {
			continue
		}
		isInside := func(read source.Read) bool { return source.Within(read.Path, b.Root) }
		reads := slices.DeleteFunc(b.Plan.Reads.All(), isInside)
		hasChanged = hasChanged || key != footprints[b.Root].Key || !slices.Equal(reads, footprints[b.Root].Reads)
		footprints[b.Root] = cache.Footprint{Key: key, IsWisk: b.Wisk, Reads: reads}
	}
	if hasChanged {
		isGone := func(root string, _ cache.Footprint) bool { return !side.Files.Is(root, source.Dir) }
		maps.DeleteFunc(footprints, isGone)
		l.Cache.SaveFootprints(footprints)
	}
}
