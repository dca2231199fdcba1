package load

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// recordSet is the files of one bundle, in record order.
type recordSet struct {
	records  []*bundle.Record
	stamps   []source.Stamp
	own      map[*bundle.Record][]lint.Finding
	uncached int
	// isCurrent is true if Loader.Unchanged is about these records.
	isCurrent bool
}

// errIsWisk ends the reading of a bundle as plain OKF, at the first record that only Wisk defines.
var errIsWisk = errors.New("the bundle is Wisk's")

// reader fills a recordSet from all cores.
type reader struct {
	*Loader
	plan  *Plan
	known *recordSet
	// isCached is true if the cache may take the clean records.
	isCached bool

	result   recordSet
	uncached atomic.Int64
	// foundWisk spares the files that are left: see errIsWisk.
	foundWisk atomic.Bool
	// mu guards result.own.
	mu sync.Mutex
}

// read returns the records of a bundle. It parses only the files that are not known already.
func (l *Loader) read(ctx context.Context, plan *Plan, earlier []*Side) (*recordSet, error) {
	files := plan.Documents()
	r := &reader{Loader: l, plan: plan, isCached: len(files) > mostUncached && l.Cache.Exists()}
	r.known = l.knownRecords(plan.Context, earlier, r.isCached)
	r.result = recordSet{
		records: make([]*bundle.Record, len(files)),
		stamps:  make([]source.Stamp, len(files)),
		own:     map[*bundle.Record][]lint.Finding{},
	}

	left := r.takeKnown(files)
	l.Progress.Total.Add(int64(len(left)))
	crashes := make([]error, len(left)) // so that the one reported does not depend on the goroutines
	parallel.EachOfMany(len(left), func(i int) {
		if !r.foundWisk.Load() && ctx.Err() == nil {
			crashes[i] = r.load(*files[left[i].at], left[i])
		}
		const step = 64 // so that the cores seldom meet at the counter
		if i%step == step-1 {
			l.Progress.Done.Add(step)
		}
	})
	if r.foundWisk.Load() {
		return nil, errIsWisk
	}
	if err := cmp.Or(ctx.Err(), cmp.Or(crashes...)); err != nil {
		return nil, err
	}
	r.result.uncached = int(r.uncached.Load())
	r.result.dropVanished()
	return &r.result, nil
}

// slot is the index of a file in the result, and among the known records; -1 there if its path is not known.
type slot struct{ at, knownAt int }

// takeKnown takes the known records whose files need not be looked at, and returns the slots of all the other files.
func (r *reader) takeKnown(files []*source.Entry) []slot {
	var left []slot
	isFromDisk := len(files) > 0 && files[0].Hash == ""
	areAllLeft := len(r.known.records) == 0 || isFromDisk && !r.known.isCurrent
	if areAllLeft {
		left = make([]slot, 0, len(files))
	}
	known, next := r.known.records, 0
	for at, file := range files {
		for next < len(known) && known[next].Path != file.Path && source.ComparePaths(known[next].Path, file.Path) < 0 {
			next++
		}
		if next == len(known) || known[next].Path != file.Path {
			left = append(left, slot{at, -1})
			continue
		}
		if r.isSurelySame(file, known[next]) {
			r.take(slot{at, next}, r.known.stamps[next])
		} else {
			left = append(left, slot{at, next})
		}
		next++
	}
	return left
}

func (r *reader) isSurelySame(file *source.Entry, known *bundle.Record) bool {
	if file.Hash != "" {
		return file.Hash == known.Hash
	}
	return r.known.isCurrent && r.Unchanged(file.Path)
}

func (r *reader) take(s slot, stamp source.Stamp) {
	record := r.known.records[s.knownAt]
	r.put(s.at, record, stamp, r.known.own[record])
}

func (r *reader) put(at int, record *bundle.Record, stamp source.Stamp, findings []lint.Finding) {
	r.result.records[at] = record
	r.result.stamps[at] = stamp
	if record.IsWiskOnly && r.plan.MayBeWisk {
		r.foundWisk.Store(true)
	}
	if findings != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.own[record] = findings
	}
}

// load fills a slot in the cheapest way that is sure: by the file's stamp, by the hash of its text, or by parsing it.
func (r *reader) load(file source.Entry, s slot) error {
	files := r.plan.layout.Files
	if s.knownAt >= 0 && file.Hash == "" {
		stamp := r.known.stamps[s.knownAt]
		if stamp != (source.Stamp{}) && stamp == files.Stamp(file) {
			r.take(s, stamp)
			return nil
		}
	}
	scratch := document.Borrow()
	content, err := files.ReadContent(&scratch.Buffer, file)
	if source.HasVanished(err) {
		return nil
	}
	lacksHash := file.Hash == "" && err == nil
	if lacksHash && (s.knownAt >= 0 || !r.IsLast) {
		file.Hash, lacksHash = r.Sides.Git.Hash(content.Text), false
	}
	if s.knownAt >= 0 && file.Hash != "" && file.Hash == r.known.records[s.knownAt].Hash {
		if content.Stamp != (source.Stamp{}) {
			r.uncached.Add(1)
		}
		r.take(s, content.Stamp)
		scratch.Return()
		return nil
	}
	record, findings, err := r.parse(r.plan.Context, file, scratch.Load(content.Text, err), scratch)
	if err != nil {
		return err
	}
	if findings == nil {
		r.uncached.Add(1)
	}
	if findings == nil && lacksHash && r.isCached {
		record.Hash = r.Sides.Git.Hash(content.Text)
	}
	// A finding without its excerpt may still need the document.
	if findings == nil || r.ShowsAll {
		scratch.Return()
	}
	r.put(s.at, record, content.Stamp, findings)
	return nil
}

// dropVanished closes the gaps of the files that were removed after they were listed.
func (s *recordSet) dropVanished() {
	kept := 0
	for i, record := range s.records {
		if record != nil {
			s.records[kept], s.stamps[kept] = record, s.stamps[i]
			kept++
		}
	}
	s.records, s.stamps = s.records[:kept], s.stamps[:kept]
}
