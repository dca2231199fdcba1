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
	if branch.MayFetch {
		if err := r.fetchBranch(base, head); err != nil {
			return source.States{}, fmt.Errorf("a pin has to be compared with the commit where the branch forked: %w; "+
				"leave `persist-credentials` on in actions/checkout, or give it `fetch-depth: 0`", err)
		}
	}
	walk, err := r.walkBack(base, []ID{head})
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

func (r *Repository) fetchBranch(base, head ID) error {
	if _, err := r.Fetch(head.String()); err != nil {
		return err
	}
	_, err := r.FetchMergeBase(base, head)
	return err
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

// PublishedTip returns the commit that a branch is measured against if nobody names one: the tip of the remote's
// default branch, or without that of the local main or master, or else HEAD.
func (r *Repository) PublishedTip() (ID, error) {
	tip, _, err := r.defaultBranch()
	for _, name := range []string{"refs/heads/main", "refs/heads/master"} {
		if tip == "" && err == nil {
			tip, err = r.lookUp(name)
		}
	}
	if tip == "" && err == nil {
		return r.Resolve("HEAD")
	}
	return tip, err
}
