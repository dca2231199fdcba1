package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Pair is one record before and after a change. Old is nil for an added record, New for a deleted one.
type Pair struct{ Old, New *Record }

// IsEdit reports whether the record is on both sides, with different bytes.
func (p Pair) IsEdit() bool { return p.Old != nil && p.New != nil && p.Old.Hash != p.New.Hash }

// Change is a bundle on both sides of a change.
type Change struct {
	Old, New *Bundle
	// Files is the same change to the whole repository. Its reads are not recorded, so a check for bundles may use it
	// only if it removes a file: no bundle is skipped then.
	Files *source.Change
	// Pairs are the records whose path or bytes differ.
	Pairs []Pair
	// previous maps the New of each pair to its Old.
	previous map[*Record]*Record
	// moves maps the old path of each moved document to its new one.
	moves map[string]string
}

// NewChange pairs the records that differ: by type and id, then by path, then by content.
func NewChange(before, after *Bundle) *Change {
	c := &Change{Old: before, New: after, previous: map[*Record]*Record{}, moves: map[string]string{}}
	var gone, come []*Record
	for was, now := range source.Pair(before.Records, after.Records, func(a, b *Record) int {
		if a == b {
			return 0
		}
		return source.ComparePaths(a.Path, b.Path)
	}) {
		if was == now || was != nil && now != nil && was.Hash == now.Hash && was.Hash != "" {
			continue
		}
		if was != nil {
			gone = append(gone, was)
		}
		if now != nil {
			come = append(come, now)
		}
	}
	for _, key := range []func(*Bundle, *Record) string{
		func(_ *Bundle, r *Record) string { return r.Identity() + " " + r.Path },
		func(_ *Bundle, r *Record) string { return r.Identity() },
		func(b *Bundle, r *Record) string { return source.Relative(r.Path, b.Root) },
		func(_ *Bundle, r *Record) string { return r.Hash },
	} {
		waiting := map[string][]*Record{}
		for _, was := range gone {
			waiting[key(before, was)] = append(waiting[key(before, was)], was)
		}
		paired := map[*Record]bool{}
		come = slices.DeleteFunc(come, func(now *Record) bool {
			k := key(after, now)
			if k == "" || len(waiting[k]) == 0 || c.replaces(now, waiting[k][0]) {
				return false
			}
			was := waiting[k][0]
			waiting[k], paired[was] = waiting[k][1:], true
			c.Pairs = append(c.Pairs, Pair{was, now})
			return true
		})
		gone = slices.DeleteFunc(gone, func(was *Record) bool { return paired[was] })
	}
	gone, come = c.pairEditedMoves(gone, come)
	for _, was := range gone {
		c.Pairs = append(c.Pairs, Pair{Old: was})
	}
	for _, now := range come {
		c.Pairs = append(c.Pairs, Pair{New: now})
	}
	for i := range c.Pairs {
		pair := &c.Pairs[i]
		pair.Old = withTypeOf(pair.New, pair.Old)
		c.previous[pair.New] = pair.Old
		if pair.Old != nil && pair.New != nil && pair.Old.Path != pair.New.Path {
			c.moves[pair.Old.Path] = pair.New.Path
		}
	}
	return c
}

// withTypeOf gives an old record that lacked its type the one that it has now. Otherwise the change that supplies the
// type could rewrite the record unseen.
func withTypeOf(now, was *Record) *Record {
	lackedType := was != nil && was.Unreadable && was.Type == "" && (was.HasID || was.Has(FieldRun))
	if !lackedType || now == nil || now.Definition == nil {
		return was
	}
	typed := *was
	typed.Type, typed.Definition = now.Type, now.Definition
	return &typed
}

// replaces reports whether a file is plainly not a new version of a Wisk record, or of what was in its place.
// A sealed record stays paired, so that the finding shows what became of it.
func (c *Change) replaces(now, was *Record) bool {
	if was.Definition == nil && now.Definition == nil {
		return false
	}
	hasOtherID := was.HasID && now.HasID && was.ID != now.ID
	isOther := !was.Unreadable && !now.Unreadable && (was.Type != now.Type || hasOtherID)
	return IsReserved(now.Path) != IsReserved(was.Path) || isOther && !c.Old.Sealed(was)
}

// pairEditedMoves pairs documents without an id that kept their file name, if only one on each side has it.
func (c *Change) pairEditedMoves(gone, come []*Record) (stillGone, stillCome []*Record) {
	byName := func(records []*Record) map[string][]*Record {
		named := map[string][]*Record{}
		for _, r := range records {
			named[source.Base(r.Path)] = append(named[source.Base(r.Path)], r)
		}
		return named
	}
	if len(gone) == 0 {
		return gone, come
	}
	olds, news := byName(gone), byName(come)
	isMove := func(r *Record) bool {
		was, now := olds[source.Base(r.Path)], news[source.Base(r.Path)]
		return len(was) == 1 && len(now) == 1 && !was[0].HasID && !now[0].HasID && !IsReserved(r.Path)
	}
	for _, was := range gone {
		if isMove(was) {
			c.Pairs = append(c.Pairs, Pair{was, news[source.Base(was.Path)][0]})
		}
	}
	return slices.DeleteFunc(gone, isMove), slices.DeleteFunc(come, isMove)
}

// Adds reports whether the old side lacks a record. A bundle's first commit adds nothing: all of it is legacy.
func (c *Change) Adds(r *Record) bool {
	if len(c.Old.Records) == 0 {
		return false
	}
	was, differs := c.previous[r]
	return differs && was == nil
}

// MovedTo returns the new path of the document that was at a path, or "".
func (c *Change) MovedTo(path string) string { return c.moves[path] }

// Previous returns the old side's version of a record, or nil.
func (c *Change) Previous(r *Record) *Record {
	if was, differs := c.previous[r]; differs {
		return was
	}
	return r
}

// ContentDigest identifies what a document says, however it is written.
func ContentDigest(doc *document.Document) string {
	sum := sha256.Sum256([]byte(doc.Front.Canonical() + "\n" + doc.Prose()))
	return hex.EncodeToString(sum[:16])
}
