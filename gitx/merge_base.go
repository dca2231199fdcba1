package gitx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrNoMergeBase is wrapped by the error for commits whose common ancestor is not in the repository.
var ErrNoMergeBase = errors.New("no merge base")

// MergeBase returns the best common ancestor of one commit and a merge of the others, as `git merge-base` does.
// go-git's own reads the whole history first, and so fails in a shallow clone.
func (r *Repository) MergeBase(one ID, others ...ID) (ID, error) {
	walk, err := r.walkBack(one, others)
	if err != nil {
		return "", err
	}
	candidates := walk.candidates()
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	// With skewed clocks, a candidate can be an ancestor of another.
	for i, candidate := range candidates {
		rest := slices.Concat(candidates[:i], candidates[i+1:])
		check, err := r.walkBack(candidate, rest)
		if err != nil {
			return "", err
		}
		if check.marks[candidate]&fromOthers == 0 {
			return candidate, nil
		}
	}
	return "", r.noMergeBase(one, others[0])
}

func (r *Repository) noMergeBase(one, other ID) error {
	err := fmt.Errorf("%s and %s have %w", one.Short(), other.Short(), ErrNoMergeBase)
	if len(r.shallow()) > 0 {
		return fmt.Errorf("%w in this shallow clone; %s", err, deepen)
	}
	return fmt.Errorf("%w: their histories are unrelated; name a base that this branch started from", err)
}

// mark says from where a walk has reached a commit.
type mark uint8

const (
	fromOne mark = 1 << iota
	fromOthers
	belowCommon
)

// ancestorWalk is the state of a walk from two ends of a history.
type ancestorWalk struct {
	repository *Repository
	marks      map[ID]mark
	// queue has the oldest commit first.
	queue []*commit
	// common are the commits that were reached from both ends.
	common []ID
}

// walkBack visits the newest commit first, until only ancestors of common commits are left.
func (r *Repository) walkBack(one ID, others []ID) (*ancestorWalk, error) {
	w := &ancestorWalk{repository: r, marks: map[ID]mark{}}
	if err := w.reach([]ID{one}, fromOne); err != nil {
		return nil, err
	}
	if err := w.reach(others, fromOthers); err != nil {
		return nil, err
	}
	isOpen := func(c *commit) bool { return w.marks[c.id]&belowCommon == 0 }
	for slices.ContainsFunc(w.queue, isOpen) {
		if err := w.visitNewest(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// reach marks some commits, and queues those to which the mark is new.
func (w *ancestorWalk) reach(ids []ID, with mark) error {
	for _, id := range ids {
		if w.marks[id]&with == with {
			continue
		}
		c, err := w.repository.commit(id)
		if err != nil {
			return err
		}
		w.marks[id] |= with
		at, _ := slices.BinarySearchFunc(w.queue, c, func(a, b *commit) int { return cmp.Compare(a.time, b.time) })
		w.queue = slices.Insert(w.queue, at, c)
	}
	return nil
}

func (w *ancestorWalk) visitNewest() error {
	last := len(w.queue) - 1
	c := w.queue[last]
	w.queue = w.queue[:last]
	inherited := w.marks[c.id]
	if inherited == fromOne|fromOthers {
		inherited |= belowCommon
		if !slices.Contains(w.common, c.id) {
			w.common = append(w.common, c.id)
		}
	}
	if w.repository.shallow()[c.id] {
		return nil // the clone lacks its parents
	}
	return w.reach(c.parents, inherited)
}

// candidates returns the common commits that the walk did not find below another.
func (w *ancestorWalk) candidates() []ID {
	return slices.DeleteFunc(slices.Clone(w.common), func(id ID) bool { return w.marks[id]&belowCommon != 0 })
}
