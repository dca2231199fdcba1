package gitx

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type commit struct {
	id, tree ID
	parents  []ID
	time     int64
}

func (r *Repository) commit(id ID) (*commit, error) {
	if known, found := r.commits.Load(id); found {
		return known.(*commit), nil
	}
	content, err := r.readAs("commit", id, noLimit)
	if err != nil {
		return nil, err
	}
	return r.parseCommit(id, content)
}

func (r *Repository) parseCommit(id ID, content string) (*commit, error) {
	c := &commit{id: id}
	header, _, _ := strings.Cut(content, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		key, value, _ := strings.Cut(line, " ")
		target, valid := r.parseID(value)
		switch {
		case key == "tree" && valid:
			c.tree = target
		case key == "parent" && valid:
			c.parents = append(c.parents, target)
		case key == "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			c.time, _ = strconv.ParseInt(seconds, 10, 64) // git, too, takes a bad date for 0
		}
	}
	if c.tree == "" {
		return nil, fmt.Errorf("the commit %s is damaged; run `git fsck`", id.Short())
	}
	r.commits.Store(id, c)
	return c, nil
}

// Parents returns the parents that a commit names, even if a shallow clone lacks them.
func (r *Repository) Parents(id ID) ([]ID, error) {
	c, err := r.commit(id)
	if err != nil {
		return nil, err
	}
	return c.parents, nil
}

func (r *Repository) readShallow() map[ID]bool {
	boundary := map[ID]bool{}
	for line := range strings.FieldsSeq(readText(filepath.Join(r.commonDir, "shallow"))) {
		if id, valid := r.parseID(line); valid {
			boundary[id] = true
		}
	}
	return boundary
}

// ErrNoMergeBase is wrapped by the error for commits whose common ancestor is not in the repository.
var ErrNoMergeBase = errors.New("no merge base")

// MergeBase returns the best common ancestor of one commit and a merge of the others, as `git merge-base` does.
func (r *Repository) MergeBase(one ID, others ...ID) (ID, error) {
	candidates, _, err := r.paint(one, others)
	for _, candidate := range candidates {
		if len(candidates) == 1 {
			return candidate, err
		}
		// With skewed clocks, a candidate can be an ancestor of another.
		rest := slices.DeleteFunc(slices.Clone(candidates), func(id ID) bool { return id == candidate })
		if _, marks, err := r.paint(candidate, rest); err != nil || marks[candidate]&fromOthers == 0 {
			return candidate, err
		}
	}
	if err != nil {
		return "", err
	}
	if len(r.shallow()) > 0 {
		return "", fmt.Errorf("%s and %s have %w in this shallow clone; %s", one.Short(), others[0].Short(), ErrNoMergeBase, deepen)
	}
	return "", fmt.Errorf("%s and %s have %w: their histories are unrelated; name a base that this branch started from", one.Short(), others[0].Short(), ErrNoMergeBase)
}

type mark uint8

const (
	fromOne mark = 1 << iota
	fromOthers
	belowCommon
)

// paint walks back from both ends, newest commit first, until only ancestors of common commits are left.
func (r *Repository) paint(one ID, others []ID) (common []ID, marks map[ID]mark, err error) {
	marks = map[ID]mark{}
	var queue []*commit // oldest first
	push := func(id ID, with mark) {
		if err != nil || marks[id]&with == with {
			return
		}
		var c *commit
		if c, err = r.commit(id); err == nil {
			marks[id] |= with
			at, _ := slices.BinarySearchFunc(queue, c, func(a, b *commit) int { return cmp.Compare(a.time, b.time) })
			queue = slices.Insert(queue, at, c)
		}
	}
	push(one, fromOne)
	for _, other := range others {
		push(other, fromOthers)
	}
	for err == nil && slices.ContainsFunc(queue, func(c *commit) bool { return marks[c.id]&belowCommon == 0 }) {
		c := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		inherited := marks[c.id]
		if inherited == fromOne|fromOthers {
			if inherited |= belowCommon; !slices.Contains(common, c.id) {
				common = append(common, c.id)
			}
		}
		for i := 0; i < len(c.parents) && !r.shallow()[c.id]; i++ {
			push(c.parents[i], inherited)
		}
	}
	return slices.DeleteFunc(common, func(id ID) bool { return marks[id]&belowCommon != 0 }), marks, err
}
