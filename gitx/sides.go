package gitx

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

func (r *Repository) sides(current *source.Snapshot, isStored bool) *source.Sides {
	return &source.Sides{New: current, Disk: source.New(source.Disk{Root: r.Root}, ""), IsStored: isStored, Git: r}
}

// Exists implements source.Git.
func (r *Repository) Exists() bool { return true }

// Hash implements source.Git.
func (r *Repository) Hash(text string) string { return r.hashObject("blob", text) }

// Verify implements source.Git.
func (r *Repository) Verify(file source.Entry) error {
	_, err := r.readBlob(file, source.MaxFileSize)
	if errors.Is(err, source.ErrTooLarge) {
		return nil // which is a finding
	}
	return err
}

// AtCommit implements source.Git. The name comes from a document: it must be a plain id, and must not start a fetch.
func (r *Repository) AtCommit(name string) *source.Snapshot {
	if name == "" || strings.Trim(strings.ToLower(name), "0123456789abcdef") != "" {
		return nil
	}
	id, err := r.refs.resolve(name)
	if id == "" || err != nil || r.isPartialClone() && !r.hasLocally(id) {
		return nil
	}
	id, err = r.lookUp(name)
	if err != nil {
		return nil
	}
	files, _ := r.Commit(id) // lookUp has read it
	return files
}

func (r *Repository) hasLocally(id ID) bool {
	objects, native := r.objects.(*nativeObjects)
	return native && objects.has(id)
}

// Whole returns the sides for checking all of a commit, or of the working tree if head is "".
func (r *Repository) Whole(head ID) (*source.Sides, error) {
	if head == "" {
		return r.sides(r.Worktree(), false), nil
	}
	files, err := r.Commit(head)
	return r.sides(files, true), err
}

// Between returns the sides for what head, or the working tree if that is "", changes against base itself.
// An empty base is the empty tree.
func (r *Repository) Between(base, head ID) (*source.Sides, error) {
	sides, err := r.Whole(head)
	if err != nil {
		return nil, err
	}
	sides.Published, err = r.Commit(base)
	sides.Old = []*source.Snapshot{sides.Published}
	sides.IsBranch = true
	sides.Branch = source.Branch{Base: string(base), Head: string(head)}
	sides.Flags = "--base " + base.Short()
	return sides, err
}

// Branch returns the sides for what head, or the working tree if that is "", has changed since it left base.
func (r *Repository) Branch(base, head ID) (*source.Sides, error) {
	tips := []ID{head}
	if head == "" {
		var err error
		if tips, err = r.parentsOfNextCommit(); err != nil {
			return nil, err
		} else if len(tips) == 0 {
			return nil, errors.New("there is no commit yet to find a merge base from; use --staged")
		}
	}
	fork, err := r.MergeBase(base, tips...)
	if err != nil {
		return nil, err
	}
	sides, err := r.Between(fork, head)
	if err == nil {
		sides.Branch.Head = string(tips[0])
	}
	return sides, err
}

// OfCommit returns the sides for what a commit changed against its first parent.
func (r *Repository) OfCommit(id ID) (*source.Sides, error) {
	parents, err := r.Parents(id)
	if err != nil {
		return nil, err
	}
	sides, err := r.Between(append(slices.Clip(parents), "")[0], id)
	if err == nil {
		sides.IsBranch = false
		sides.Flags = "--commit " + id.Short()
	}
	return sides, err
}

// Pushed returns the sides for a push that moves a branch other than the default one from before to head.
// Only what the default branch has is protected.
// published is that branch's tip; if it is "", doubt may say why.
func (r *Repository) Pushed(published ID, doubt string, before, head ID) (*source.Sides, error) {
	sides, err := r.Between(before, head)
	if err != nil {
		return nil, err
	}
	if err := r.protectPublished(sides, published, doubt, []ID{head}, []ID{before}); err != nil {
		return nil, err
	}
	sides.Occasion = source.Unfinished
	sides.Branch.Base = string(cmp.Or(published, before))
	// What the branch took in from the default branch, by a merge or a rebase, is not its doing.
	if !slices.Contains(sides.Old, sides.Published) {
		sides.Old = append(sides.Old, sides.Published)
	}
	return sides, nil
}

// NextCommit returns the sides for what committing the index would change.
func (r *Repository) NextCommit() (*source.Sides, error) {
	r.prefetchIndex()
	parents, parentsErr := r.parentsOfNextCommit()
	published, doubt, publishedErr := r.defaultBranch()
	staged, stagedErr := r.Staged()
	if err := cmp.Or(stagedErr, parentsErr); err != nil {
		return nil, err
	}
	x, _ := r.index() // Staged has read it
	sides := r.sides(staged, true)
	sides.Unmerged = x.unmerged
	sides.Occasion = source.Unfinished
	sides.Flags = "--staged"
	if len(parents) == 0 {
		sides.Published = source.Empty()
		sides.Old = []*source.Snapshot{sides.Published}
		return sides, nil
	}
	tips := parents
	if replayed := r.replayedCommit(); replayed != "" {
		parents = append(slices.Clip(parents), replayed)
	}
	for _, parent := range parents {
		files, err := r.Commit(parent)
		if err != nil {
			return nil, err
		}
		sides.Old = append(sides.Old, files)
	}
	sides.Published = sides.Old[0]
	if publishedErr != nil {
		return nil, publishedErr
	}
	sides.Branch = source.Branch{Base: string(cmp.Or(published, tips[0])), Head: string(tips[0])}
	return sides, r.protectPublished(sides, published, doubt, tips, parents)
}

// parentsOfNextCommit returns HEAD, and whatever is being merged or squashed into it.
func (r *Repository) parentsOfNextCommit() ([]ID, error) {
	head, err := r.Head()
	if head == "" || err != nil {
		return nil, err
	}
	names := strings.Fields(readText(filepath.Join(r.GitDir, "MERGE_HEAD")))
	// Before a clean merge is committed there is no MERGE_HEAD yet, only these variables.
	for _, variable := range r.env {
		if name, merged := strings.CutPrefix(variable, "GITHEAD_"); merged {
			name, _, _ = strings.Cut(name, "=")
			names = append(names, name)
		}
	}
	if _, log, squashing := strings.Cut(readText(filepath.Join(r.GitDir, "SQUASH_MSG")), "\ncommit "); squashing {
		names = append(names, firstWord(log))
	}
	parents := []ID{head}
	for _, name := range names {
		if id, valid := r.parseID(name); valid && !slices.Contains(parents, id) {
			parents = append(parents, id)
		}
	}
	return parents, nil
}

// replayedCommit returns the commit at which a rebase has stopped, or "".
func (r *Repository) replayedCommit() ID {
	if !exists(filepath.Join(r.GitDir, "rebase-merge")) && !exists(filepath.Join(r.GitDir, "rebase-apply")) {
		return ""
	}
	id, _ := r.lookUp("REBASE_HEAD") // without it, more is reported and not less
	return id
}

// protectPublished sets the history that a change may not touch: the merge base of its tips with the default branch.
// Without one, that stays the first old side.
func (r *Repository) protectPublished(sides *source.Sides, published ID, doubt string, tips, parents []ID) error {
	if published != "" {
		fork, err := r.MergeBase(published, tips...)
		if errors.Is(err, ErrNoMergeBase) {
			published, doubt = "", "this clone has no merge base with the remote's default branch"
		} else if err != nil {
			return err
		} else if sides.Published, err = r.Commit(fork); err != nil {
			return err
		}
	}
	sides.Doubt, sides.IsPublishedAGuess = doubt, published == ""
	if published == "" {
		published = parents[0]
	}
	for _, parent := range parents {
		fork, err := r.MergeBase(published, parent)
		if fork == parent || errors.Is(err, ErrNoMergeBase) {
			continue
		} else if err != nil {
			return err
		}
		from, _ := r.Commit(fork) // MergeBase has read both
		to, _ := r.Commit(parent)
		sides.Inherited = append(sides.Inherited, source.Step{From: from, To: to})
	}
	return nil
}

// defaultBranch returns the tip of the remote's default branch. If there is a remote and no such tip, doubt says so.
func (r *Repository) defaultBranch() (tip ID, doubt string, err error) {
	remote, exists := r.mainRemote()
	for _, branch := range []string{"HEAD", "main", "master"} {
		if tip, err = r.tipOf("refs/remotes/" + remote + "/" + branch); tip != "" || err != nil {
			return tip, "", err
		}
	}
	if exists {
		doubt = fmt.Sprintf("the default branch of %s has not been fetched", remote)
	}
	return "", doubt, nil
}

// mainRemote returns the remote whose default branch is the published history, and whether there is any.
func (r *Repository) mainRemote() (name string, exists bool) {
	remotes := r.config.Section("remote")
	if !remotes.HasSubsection("origin") && len(remotes.Subsections) > 0 {
		return remotes.Subsections[0].Name, true
	}
	return "origin", len(remotes.Subsections) > 0
}
