package gitx

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// States implements source.Git.
func (r *Repository) States(branch source.Branch) (source.States, error) {
	base, head := ID(branch.Base), ID(branch.Head)
	if base == "" || head == "" {
		return source.States{}, nil
	}
	walk, err := r.walkBranch(base, head, branch.MayFetch)
	if err != nil && branch.MayFetch {
		err = fmt.Errorf("a finding has to be compared with each commit from where the branch forked: %w; "+
			"leave `persist-credentials` on in actions/checkout, or give it `fetch-depth: 0`", err)
	}
	if err != nil {
		return source.States{}, err
	}
	own, forks := walk.branchCommits(head)
	var states source.States
	var forksErr error
	states.Own, err = r.filesOf(own)
	states.Forks, forksErr = r.filesOf(forks)
	return states, cmp.Or(err, forksErr)
}

// walkBranch marks the commits of a branch. If it may fetch, it deepens a shallow clone until that has them all. One
// merge base is not enough: a branch that has merged its base forked from it earlier.
func (r *Repository) walkBranch(base, head ID, mayFetch bool) (*ancestorWalk, error) {
	if !mayFetch {
		return r.walkToForks(base, head)
	}
	if _, err := r.Fetch(head.String()); err != nil {
		return nil, err
	}
	for _, step := range deepeningSteps {
		walk, err := r.walkToForks(base, head)
		if err != nil || !walk.isCutShort(head) {
			return walk, err
		}
		if err := r.fetch([]string{step}, base, head); err != nil {
			return nil, err
		}
	}
	return r.walkToForks(base, head)
}

// walkToForks goes on where a search for the merge base stops. Among commits of the same second, that may leave one
// of the base's looking like the branch's own.
func (r *Repository) walkToForks(base, head ID) (*ancestorWalk, error) {
	walk, err := r.walkBack(base, []ID{head})
	if err != nil {
		return nil, err
	}
	own, _ := walk.branchCommits(head)
	mayBeReached := func(id ID) bool {
		c, _ := r.commit(id) // the walk has read it
		return c.time <= walk.queue[len(walk.queue)-1].time
	}
	for len(walk.queue) > 0 && slices.ContainsFunc(own, mayBeReached) {
		if err := walk.visitNewest(); err != nil {
			return nil, err
		}
	}
	return walk, nil
}

// isCutShort reports whether a line of the branch's commits ends in a shallow clone before it meets the base.
func (w *ancestorWalk) isCutShort(head ID) bool {
	shallow := w.repository.shallow()
	own, _ := w.branchCommits(head)
	return len(shallow) > 0 && slices.ContainsFunc(own, func(id ID) bool {
		parents, _ := w.repository.Parents(id) // the walk has read it
		return shallow[id] || len(parents) == 0
	})
}

// branchCommits returns the commits that only the others reach, and those of the one that they start from or merge.
func (w *ancestorWalk) branchCommits(head ID) (own, forks []ID) {
	isFork := map[ID]bool{}
	if w.marks[head]&fromOne != 0 {
		isFork[head] = true
	}
	for _, id := range slices.Sorted(maps.Keys(w.marks)) {
		if w.marks[id] != fromOthers {
			continue
		}
		own = append(own, id)
		parents, _ := w.repository.Parents(id) // the walk has read it
		for _, parent := range parents {
			if w.marks[parent]&fromOne != 0 {
				isFork[parent] = true
			}
		}
	}
	return own, slices.Sorted(maps.Keys(isFork))
}

func (r *Repository) filesOf(commits []ID) ([]*source.Snapshot, error) {
	snapshots := make([]*source.Snapshot, len(commits))
	for i, id := range commits {
		var err error
		snapshots[i], err = r.Commit(id)
		if err != nil {
			return nil, err
		}
	}
	return snapshots, nil
}

// Unpublished returns the sides for what the working tree has changed since it left the default branch.
func (r *Repository) Unpublished() (*source.Sides, error) {
	r.prefetchIndex()
	base, err := r.publishedTip()
	if err != nil {
		return nil, err
	}
	return r.Branch(base, "")
}

// publishedTip returns the commit that a branch is measured against if nobody names one: the tip of the remote's
// default branch, or without that of the local main or master, or else HEAD.
func (r *Repository) publishedTip() (ID, error) {
	tip, _, err := r.defaultBranch()
	for _, name := range []string{"refs/heads/main", "refs/heads/master"} {
		if tip == "" && err == nil {
			tip, err = r.tipOf(name)
		}
	}
	if tip == "" && err == nil {
		return r.Resolve("HEAD")
	}
	return tip, err
}
