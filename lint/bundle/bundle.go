// Package bundle is the graph of one bundle's records: who they are, and what their references lead to.
package bundle

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Tombstone is what is kept of a record that was deleted with `wisk-lint allow`.
type Tombstone struct{ Path, Type, ID, CreatedByRun string }

// Parts are what a Bundle is made from.
type Parts struct {
	*Context
	Files Tree
	// Records are the bundle's Markdown files, in the order of source.ComparePaths.
	Records []*Record
	// Installed are the managed records that `wisk init` left on disk.
	Installed  []*Record
	Tombstones []Tombstone
}

// Bundle is read-only, and safe for concurrent use. Its indexes are built when they are first needed.
type Bundle struct {
	Parts
	// focus are the records whose references and links are examined: all of them, except in a view from Focus.
	focus       []*Record
	index       func() *index
	runs        func() *runIndex
	unusual     func() []Reference
	documents   parallel.Memo[string, *document.Document] // by path
	suggestions parallel.Memo[string, *suggest.Index]     // by type
	pinnedSpecs parallel.Memo[string, *PinnedSpec]        // by the true digest
	partsBySlug parallel.Memo[*Run, map[partSlug]*Record]
	derived     parallel.Store
}

type index struct {
	// Building byIDHash reads no id, which would mostly miss the processor's cache.
	byIDHash idTable
	// sharingID holds the later records of a hash that is taken, by id.
	sharingID map[string][]*Record
	byType    map[string][]*Record
	// untracked are the records that have no file under check, by path.
	untracked map[string]*Record
	// nameless are the records that may have been meant to have another id than their path, by the last word of
	// their file name.
	nameless map[string][]*Record
}

// New returns the graph of the parts.
func New(parts Parts) *Bundle {
	b := &Bundle{Parts: parts, focus: parts.Records}
	b.index = sync.OnceValue(b.buildIndex)
	b.runs = sync.OnceValue(b.buildRuns)
	b.unusual = sync.OnceValue(b.findUnusual)
	return b
}

// Prepare builds the indexes that nearly every check of a Wisk bundle needs.
func (b *Bundle) Prepare() {
	// A panic comes again in the rule that asks for the index, which is then named.
	defer func() { _ = recover() }()
	if b.Wisk {
		b.runs()
		b.unusual()
	}
}

// Focus returns a view of the same graph in which rules find all that concerns some records, and may find more.
// It spares them the sweeps over every reference, link and run.
func (b *Bundle) Focus(records []*Record) *Bundle {
	view := &Bundle{Parts: b.Parts, focus: records, index: b.index}
	view.unusual = sync.OnceValue(view.findUnusual)
	view.runs = sync.OnceValue(func() *runIndex {
		x, seen := *b.runs(), map[*Run]bool{nil: true}
		x.all = nil
		for _, r := range records {
			if run := b.RunOf(r); !seen[run] {
				seen[run], x.all = true, append(x.all, run)
			}
		}
		return &x
	})
	return view
}

func (b *Bundle) buildIndex() *index {
	untracked := b.untrackedRecords()
	x := &index{
		byIDHash:  newIDTable(len(b.Records) + len(untracked)),
		sharingID: map[string][]*Record{},
		byType:    map[string][]*Record{},
		untracked: map[string]*Record{},
		nameless:  map[string][]*Record{},
	}
	add := func(r *Record) {
		if place := x.byIDHash.place(r.idHash); *place == nil {
			*place = r
		} else {
			x.sharingID[r.ID] = append(x.sharingID[r.ID], r)
		}
	}
	for _, r := range b.Records {
		if r.Type == "" && IsReserved(r.Path) {
			continue
		}
		add(r)
		if !r.Unreadable {
			x.byType[r.Type] = append(x.byType[r.Type], r)
		}
		if b.Wisk && (r.Unreadable || !r.HasID && r.Definition != nil) {
			word := lastWord(withoutExtension(r.Path))
			x.nameless[word] = append(x.nameless[word], r)
		}
	}
	for _, r := range untracked {
		add(r)
		if x.untracked[r.Path] == nil {
			x.untracked[r.Path] = r
		}
	}
	return x
}

// ManagedFolder returns where `wisk init` installs the managed records of the bundle at root.
func ManagedFolder(root string) string { return source.Join(root, "system") }

func lastWord(name string) string { return strings.ToLower(name[strings.LastIndexAny(name, "/-")+1:]) }

func (b *Bundle) untrackedRecords() []*Record {
	records := slices.Clone(b.Installed)
	if b.Wisk && !b.Declared.TracksSpecs {
		for _, managed := range assets.Catalogue().Records {
			path := source.Join(b.Root, managed.Path)
			records = append(records, synthesize(b.Context, Catalogued, path, managed.Type, managed.ID, managed.Fields))
		}
	}
	for _, t := range b.Tombstones {
		fields := map[string][]string{FieldCreatedByRun.name: {t.CreatedByRun}}
		records = append(records, synthesize(b.Context, Pruned, t.Path, t.Type, t.ID, fields))
	}
	return records
}

// OfType returns the tracked, readable records of a type, in record order.
func (b *Bundle) OfType(recordType string) []*Record { return b.index().byType[recordType] }

// Known is OfType, and then the managed records of that type.
func (b *Bundle) Known(recordType string) []*Record {
	records := slices.Clone(b.OfType(recordType))
	untracked := b.index().untracked
	for _, path := range slices.Sorted(maps.Keys(untracked)) {
		if r := untracked[path]; r.Type == recordType && r.Origin != Pruned {
			records = append(records, r)
		}
	}
	return records
}

// WithID returns every record that has an id, tracked ones first.
func (b *Bundle) WithID(id string) []*Record {
	x := b.index()
	if first := x.byIDHash.first(id); first != nil && first.ID == id {
		return append([]*Record{first}, x.sharingID[id]...)
	}
	return slices.Clone(x.sharingID[id])
}

// Duplicates returns each tracked record whose type and id an earlier one has, mapped to that one.
func (b *Bundle) Duplicates() map[*Record]*Record {
	duplicates := map[*Record]*Record{}
	for id, later := range b.index().sharingID {
		for _, r := range later {
			first := b.ByID(id, r.Type)
			if first != r && r.Origin == Tracked && !r.Unreadable && !first.Unreadable {
				duplicates[r] = first
			}
		}
	}
	return duplicates
}

// ByID returns the first record with a canonical id that is of one of the types; of any type if none is given.
func (b *Bundle) ByID(id string, types ...string) *Record {
	x := b.index()
	first := x.byIDHash.first(id)
	if first == nil || first.ID == id && first.mayBe(types) {
		return first
	}
	for _, r := range x.sharingID[id] {
		if r.mayBe(types) {
			return r
		}
	}
	return nil
}

func (r *Record) mayBe(types []string) bool {
	return len(types) == 0 || slices.Contains(types, r.Type) || r.Unreadable && r.Type == ""
}

// TrackedAt returns the record of a file under check.
func (b *Bundle) TrackedAt(path string) *Record {
	at := sort.Search(len(b.Records), func(i int) bool { return source.ComparePaths(b.Records[i].Path, path) >= 0 })
	if at < len(b.Records) && b.Records[at].Path == path {
		return b.Records[at]
	}
	return nil
}

// At returns the record at a path of the snapshot, managed and pruned ones included.
func (b *Bundle) At(path string) *Record {
	if r := b.TrackedAt(path); r != nil {
		return r
	}
	return b.index().untracked[path]
}

// Read parses a Markdown file of the snapshot again.
func (b *Bundle) Read(path string) *document.Document { return b.Files.Document(path) }

// Document is Read for a file that several rules may ask for: the result is kept.
func (b *Bundle) Document(path string) *document.Document {
	return b.documents.Get(path, func() *document.Document { return b.Read(path) })
}

// NearestID returns the id, of one of the types, that a reference was probably meant to be.
func (b *Bundle) NearestID(text string, types []string) (string, bool) {
	// The ids of two runs may differ in only a few digits, and an agent acts on a wrong suggestion.
	const limit = 2
	var candidates []string
	for _, recordType := range types {
		names := b.suggestions.Get(recordType, func() *suggest.Index {
			var ids []string
			for _, r := range b.Known(recordType) {
				ids = append(ids, r.ID)
			}
			return suggest.NewIndex(ids)
		})
		if id, found := names.Nearest(text, limit); found {
			candidates = append(candidates, id)
		}
	}
	return suggest.Nearest(text, candidates, limit)
}

// WithBodyFacts returns the records that have links, suppressions or the like. Most of what Wisk writes has none.
func (b *Bundle) WithBodyFacts() []*Record { return withBodyFacts.Of(b) }

var withBodyFacts = Derive(func(b *Bundle) (records []*Record) {
	for _, r := range b.focus {
		if r.HasBodyFacts {
			records = append(records, r)
		}
	}
	return records
})
