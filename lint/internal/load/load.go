package load

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/cache"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Loader reads the bundles of one check's sides.
type Loader struct {
	Rules    lint.Rules
	Sides    *source.Sides
	Cache    cache.Cache
	Progress *lint.Progress
	// Unchanged, if set, reports the files that are sure to be as the first of the earlier sides had them.
	Unchanged func(path string) bool
	// ShowsAll says that the findings of single files are likely to be shown. They then get their excerpts at once.
	ShowsAll bool
	// IsLast says that the one side to be loaded is never compared with another, now or in a later check.
	// Its files then get no hash, unless the cache needs that, and what its rules read is not recorded.
	IsLast bool

	fileRules     lint.Rules
	fileRulesOnce sync.Once
	// installed holds the managed records on disk, by root. They are the same for every side.
	installed parallel.Memo[string, []*bundle.Record]
	// loaded holds what Load has made of each plan.
	loaded parallel.Memo[*Plan, loaded]
}

type loaded struct {
	bundle *Bundle
	err    error
}

// Side is a layout with its bundles read.
type Side struct {
	*Layout
	// Bundles are in the order of their roots. Those that a change cannot affect may be missing.
	Bundles []*Bundle
	byRoot  map[string]*Bundle
}

// Bundle is a bundle's graph, with what loading found out beside it.
type Bundle struct {
	*bundle.Bundle
	Plan *Plan
	// Own holds the findings of the checks for single files.
	Own map[*bundle.Record][]lint.Finding

	// stamps has one for each record.
	stamps []source.Stamp
	// uncached counts the clean files that had to be read.
	uncached int
}

// Bundle returns the bundle at a root, or nil.
func (s *Side) Bundle(root string) *Bundle { return s.byRoot[root] }

// Record returns the record of a file, or nil.
func (s *Side) Record(path string) *bundle.Record {
	root, inBundle := s.RootOf(path)
	if !inBundle || s.byRoot[root] == nil {
		return nil
	}
	return s.byRoot[root].TrackedAt(path)
}

// Plans returns the plan of each bundle of a layout, except the skipped ones.
func (l *Loader) Plans(layout *Layout, skipped source.Folders) []*Plan {
	roots := slices.DeleteFunc(slices.Clone(layout.Roots), func(root string) bool { return skipped[root] })
	return parallel.Map(roots, func(root string) *Plan { return l.Plan(layout, root) })
}

// Load reads the planned bundles. It takes unchanged records from the first of the earlier sides that has their
// bundle, or else from the cache. A plan that was loaded before costs nothing.
func (l *Loader) Load(ctx context.Context, layout *Layout, plans []*Plan, earlier ...*Side) (*Side, error) {
	bundles, err := parallel.TryMap(plans, func(plan *Plan) (*Bundle, error) {
		result := l.loaded.Get(plan, func() loaded {
			b, err := l.bundle(ctx, plan, earlier)
			return loaded{b, err}
		})
		return result.bundle, result.err
	})
	if err != nil {
		return nil, err
	}
	side := &Side{Layout: layout, Bundles: bundles, byRoot: make(map[string]*Bundle, len(bundles))}
	for _, b := range bundles {
		side.byRoot[b.Root] = b
	}
	return side, nil
}

func (l *Loader) bundle(ctx context.Context, plan *Plan, earlier []*Side) (*Bundle, error) {
	// A bundle that was Wisk's usually still is, and only as such can it share its records.
	if plan.MayBeWisk && wasWisk(plan.Context.Root, earlier) {
		b, err := l.bundle(ctx, plan.AsWisk(), earlier)
		if err == nil && slices.ContainsFunc(b.Records, func(r *bundle.Record) bool { return r.IsWiskOnly }) {
			return b, nil
		}
	}
	read, err := l.read(ctx, plan, earlier)
	if errors.Is(err, errIsWisk) {
		return l.bundle(ctx, plan.AsWisk(), earlier)
	}
	if err != nil {
		return nil, err
	}
	graph := bundle.New(bundle.Parts{
		Context:    plan.Context,
		Files:      bundle.NewTree(plan.files),
		Records:    read.records,
		Installed:  l.installedRecords(plan.Context),
		Tombstones: plan.layout.tombstones(plan.Context.Root),
	})
	return &Bundle{Bundle: graph, Plan: plan, Own: read.own, stamps: read.stamps, uncached: read.uncached}, nil
}

func wasWisk(root string, earlier []*Side) bool {
	return slices.ContainsFunc(earlier, func(side *Side) bool {
		return side.Bundle(root) != nil && side.Bundle(root).Wisk
	})
}

// knownRecords returns the records that were read before in the same context.
func (l *Loader) knownRecords(context *bundle.Context, earlier []*Side, isCached bool) *recordSet {
	for i, side := range earlier {
		if b := side.Bundle(context.Root); b != nil && b.Key() == context.Key() {
			isCurrent := i == 0 && l.Unchanged != nil
			return &recordSet{records: b.Records, stamps: b.stamps, own: b.Own, isCurrent: isCurrent}
		}
	}
	if !isCached {
		return &recordSet{}
	}
	entries := l.Cache.LoadFacts(context)
	known := &recordSet{records: make([]*bundle.Record, entries.Len()), stamps: make([]source.Stamp, entries.Len())}
	storage := make([]bundle.Record, entries.Len())
	parallel.Each(entries.Len(), func(i int) {
		entry := entries.At(i)
		storage[i] = bundle.NewRecord(context, source.Entry{Path: entry.Path, Hash: entry.Hash}, entry.Facts)
		known.records[i] = &storage[i]
		known.stamps[i] = entry.Stamp
	})
	return known
}

// mostUncached is the number of files up to which reading them costs no more than a file of the cache does.
const mostUncached = 32

// Save puts the facts of a side's clean files into the cache.
func (l *Loader) Save(side *Side) {
	for _, b := range side.Bundles {
		// Writing the cache costs as much as reading a few per cent of the files, so it is rewritten only once that
		// many have changed.
		if b.uncached <= mostUncached+len(b.Records)/64 {
			continue
		}
		l.Cache.SaveFacts(b.Context, func(yield func(cache.Entry) bool) {
			for i, r := range b.Records {
				isClean := r.Hash != "" && b.Own[r] == nil
				if isClean && !yield(cache.Entry{Path: r.Path, Hash: r.Hash, Stamp: b.stamps[i], Facts: r.Facts}) {
					return
				}
			}
		})
	}
}

// installedRecords reads the managed records that `wisk init` left on disk.
func (l *Loader) installedRecords(context *bundle.Context) []*bundle.Record {
	if !context.Wisk || context.Declared.TracksSpecs || !discover.IsWiskRoot(context.Root) {
		return nil
	}
	folder := bundle.ManagedFolder(context.Root)
	if isTracked := l.Sides.Git.Exists() && l.Sides.New.Is(folder, source.Dir); isTracked {
		return nil
	}
	return l.installed.Get(context.Root, func() []*bundle.Record {
		var records []*bundle.Record
		l.Sides.Disk.Walk(folder, func(entry source.Entry) bool {
			if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) {
				file := bundle.NewFile(context, entry.Path, document.Load(l.Sides.Disk.Read(entry)))
				record := bundle.NewRecord(context, entry, file.Facts())
				record.Origin = bundle.Installed
				records = append(records, &record)
			}
			return true
		})
		return records
	})
}

// Types is what the documents of a whole side have for a type.
type Types struct {
	// Names are sorted.
	Names []string
	// Bundles are all of the side's, in the scope or not.
	Bundles []*Bundle
}

// Types reads the side's other bundles too, to say which types are in use anywhere.
func (l *Loader) Types(ctx context.Context, side *Side, earlier ...*Side) (Types, error) {
	types := Types{Bundles: slices.Clone(side.Bundles)}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(side.Roots, side.allRoots())))) {
		if side.Bundle(root) != nil {
			continue
		}
		b, err := l.bundle(ctx, l.Plan(side.Layout, root), earlier)
		if err != nil {
			return Types{}, err
		}
		types.Bundles = append(types.Bundles, b)
	}
	names := map[string]bool{}
	for _, b := range types.Bundles {
		for _, r := range b.Records {
			names[r.Type] = true
		}
	}
	delete(names, "")
	types.Names = slices.Sorted(maps.Keys(names))
	return types, nil
}

// WithSettingsOf returns the same bundles with another side's config and baseline.
func (s *Side) WithSettingsOf(other *Layout) *Side {
	side, layout := *s, *s.Layout
	layout.Config, layout.Baseline = other.Config, other.Baseline
	side.Layout = &layout
	return &side
}
