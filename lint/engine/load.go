package engine

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/cache"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// loaded is a bundle, with what the rules for single files found while each was at hand.
type loaded struct {
	*bundle.Bundle
	own map[*bundle.Record][]lint.Finding
}

func (s *side) load(root string) *loaded {
	kind := s.config.Bundle(root).Kind
	if s.noLooserThan != nil && kind != config.Wisk && s.noLooserThan.config.Bundle(root).Kind != config.OKF {
		kind = s.noLooserThan.config.Bundle(root).Kind
	}
	if b := s.loadAs(root, kind); b != nil {
		return b
	}
	return s.loadAs(root, config.Wisk)
}

func (s *side) context(root string, kind config.Kind) *bundle.Context {
	return &bundle.Context{Root: root, Version: discover.Version(s.files, root), Wisk: kind == config.Wisk || kind == config.Detected && discover.IsUnderWisk(root)}
}

func (s *side) declared(root string) *schema.Declared {
	sources := schema.Sources{Root: root, SpecsFolder: s.config.Bundle(root).Specs, Managed: discover.IsWiskRoot(root), Schemas: s.config.Schemas}
	declared, err := schema.LoadDeclared(s.files, sources)
	if err != nil {
		if s == s.check.current {
			at := source.NewLines(s.config.Text).Position(s.config.SchemasSpan.Start)
			s.check.fail(fmt.Errorf("%s:%d:%d: %w", config.FileName, at.Line, at.Column, err))
		}
		sources.Schemas = nil
		declared, _ = schema.LoadDeclared(s.files, sources) // only a configured schema fails
	}
	if s.showsManagedFiles(root) {
		declared.TracksSpecs = false
	}
	return declared
}

// loadAs reads a bundle. If its kind is to be detected, it gives up with nil at the first record that shows it to be Wisk's.
func (s *side) loadAs(root string, kind config.Kind) *loaded {
	c, context := s.check, s.context(root, kind)
	context.Declared = s.declared(root)
	c.mu.Lock()
	first := c.first[context.Key()]
	c.mu.Unlock()
	usesCache := first == nil && c.Sides.Verify != nil
	var cached []cache.Entry
	var reading sync.WaitGroup
	if usesCache {
		reading.Go(func() { cached = c.Cache.Load(context) })
	}
	entries := s.documents(context)
	reading.Wait()

	l := loader{side: s, context: context, records: make([]*bundle.Record, len(entries)), own: map[*bundle.Record][]lint.Finding{}, detects: kind == config.Detected && !context.Wisk}
	if first != nil {
		l.share(entries, first)
	} else {
		l.fill(entries, cached)
	}
	if l.foundWisk.Load() {
		return nil
	}
	l.records = slices.DeleteFunc(l.records, func(r *bundle.Record) bool { return r.Path == "" })
	b := &loaded{own: l.own, Bundle: bundle.New(bundle.Parts{
		Context: context, Files: s.files, Records: l.records, Installed: s.installed(context), Tombstones: s.tombstones(root),
	})}
	if first == nil {
		c.mu.Lock()
		c.first[context.Key()] = b
		c.mu.Unlock()
	}
	// Rewriting the cache costs as much as reading a few per cent of the files, so small changes wait for company.
	if usesCache && int(l.parsed.Load())-len(l.own) > 32+len(entries)/64 {
		c.background.Go(func() {
			c.Cache.Store(context, slices.DeleteFunc(slices.Clone(l.records), func(r *bundle.Record) bool { return r.Hash == "" || l.own[r] != nil }))
		})
	}
	return b
}

type loader struct {
	side    *side
	context *bundle.Context
	records []*bundle.Record
	detects bool

	foundWisk atomic.Bool
	parsed    atomic.Int64
	mu        sync.Mutex
	own       map[*bundle.Record][]lint.Finding
}

// align returns, for each entry, the index of the item with its path, or -1. Both lists are in record order.
func align(entries []source.Entry, count int, pathOf func(int) string) []int32 {
	indexes := make([]int32, len(entries))
	at := 0
	for i := range entries {
		for at < count && pathOf(at) != entries[i].Path && source.ComparePaths(pathOf(at), entries[i].Path) < 0 {
			at++
		}
		if indexes[i] = -1; at < count && pathOf(at) == entries[i].Path {
			indexes[i] = int32(at)
			at++
		}
	}
	return indexes
}

// share takes the unchanged records from another side's bundle, and reads the rest.
func (l *loader) share(entries []source.Entry, other *loaded) {
	var changed []int
	for i, at := range align(entries, len(other.Records), func(at int) string { return other.Records[at].Path }) {
		if at < 0 || entries[i].Hash == "" || other.Records[at].Hash != entries[i].Hash {
			changed = append(changed, i)
			continue
		}
		if l.records[i] = other.Records[at]; l.detects && l.records[i].IsWiskOnly {
			l.foundWisk.Store(true)
		}
		if findings := other.own[l.records[i]]; findings != nil {
			l.own[l.records[i]] = findings
		}
	}
	l.side.check.Progress.Total.Add(int64(len(changed)))
	parallel.Each(len(changed), func(at int) {
		l.records[changed[at]] = new(bundle.Record)
		l.read(entries[changed[at]], l.records[changed[at]])
	})
}

// fill takes what it can from the cache, and reads the rest.
func (l *loader) fill(entries []source.Entry, cached []cache.Entry) {
	indexes := align(entries, len(cached), func(at int) string { return cached[at].Path })
	storage := make([]bundle.Record, len(entries))
	l.side.check.Progress.Total.Add(int64(len(entries)))
	parallel.Each(len(entries), func(i int) {
		l.records[i] = &storage[i]
		if at := indexes[i]; at >= 0 && cached[at].Hash == entries[i].Hash {
			if storage[i] = bundle.NewRecord(l.context, entries[i], cached[at].Facts); l.detects && storage[i].IsWiskOnly {
				l.foundWisk.Store(true) // the cache may be from a run whose config said otherwise
			}
		} else {
			l.read(entries[i], &storage[i])
		}
	})
}

// read parses one file, runs the rules for single files on it, and keeps only its facts.
func (l *loader) read(entry source.Entry, record *bundle.Record) {
	if l.foundWisk.Load() {
		return
	}
	c := l.side.check
	text, err := l.side.files.Read(entry)
	if source.HasVanished(err) {
		return
	}
	if entry.Hash == "" && err == nil && len(c.Sides.Old) > 0 {
		entry.Hash = c.Sides.Hash(text)
	}
	pass := &lint.FilePass{File: bundle.NewFile(l.context, entry.Path, document.Load(text, err))}
	for _, rule := range c.fileRules {
		pass.Rule = rule
		check, _ := lint.CheckOf[lint.OnFile](rule)
		check(pass)
	}
	*record = bundle.NewRecord(l.context, entry, pass.Facts())
	if l.detects && record.IsWiskOnly {
		l.foundWisk.Store(true)
	}
	const step = 64
	if l.parsed.Add(1)%step == 0 {
		c.Progress.Done.Add(step)
	}
	if pass.Findings != nil {
		for i := range pass.Findings {
			pass.Findings[i].Subject = record.Identity()
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.own[record] = pass.Findings
	}
}

// tombstones are those of no other bundle, since this one may have moved after its records were pruned.
func (s *side) tombstones(root string) []bundle.Tombstone {
	return slices.DeleteFunc(s.baseline.Tombstones(), func(t bundle.Tombstone) bool { return !source.Within(t.Path, root) && withinAny(t.Path, s.found.Roots) })
}

// installed reads the managed records that `wisk init` left on disk.
func (s *side) installed(context *bundle.Context) []*bundle.Record {
	disk, folder := s.check.Sides.Disk, bundle.ManagedFolder(context.Root)
	isTracked := s.check.Sides.Hash != nil && s.check.Sides.New.Is(folder, source.Dir)
	if !context.Wisk || context.Declared.TracksSpecs || isTracked || !discover.IsWiskRoot(context.Root) {
		return nil
	}
	return parallel.Once(&s.check.installed, context.Root, func() (records []*bundle.Record) {
		disk.Walk(folder, func(entry source.Entry) bool {
			if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) {
				file := bundle.NewFile(context, entry.Path, document.Load(disk.Read(entry)))
				record := bundle.NewRecord(context, entry, file.Facts())
				record.Origin = bundle.Installed
				records = append(records, &record)
			}
			return true
		})
		return records
	})
}
