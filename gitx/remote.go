package gitx

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ErrGone is wrapped by the error for a commit that origin answers for, and does not have.
var ErrGone = errors.New("origin does not have it")

// IsNull reports whether a name is the id that git and GitHub give for the absent side of a created or deleted branch.
func IsNull(name string) bool { return name != "" && strings.Trim(name, "0") == "" }

// Fetch returns a commit by its full id, and brings it from origin only if it is missing. No ref is written.
func (r *Repository) Fetch(commit string) (ID, error) {
	id, valid := r.parseID(commit)
	if !valid {
		return "", fmt.Errorf("%q is not a commit id", commit)
	}
	if r.hasCommit(id) {
		return id, nil
	}
	var depth []string
	if len(r.shallow()) > 0 { // it would cut a full clone short
		depth = []string{"--depth=1"}
	}
	if err := r.fetch(depth, id); err != nil {
		if strings.Contains(err.Error(), "not our ref") || strings.Contains(err.Error(), "unadvertised object") {
			err = ErrGone
		}
		return "", fmt.Errorf("cannot fetch the commit %s: %w", id.Short(), err)
	}
	_, err := r.commit(id)
	return id, err
}

// hasCommit spares starting git for a commit that is plainly missing.
func (r *Repository) hasCommit(id ID) bool {
	if objects, isNative := r.objects.(*nativeObjects); isNative && objects.surelyLacks(id) {
		return false
	}
	_, err := r.commit(id)
	return err == nil
}

func (r *Repository) fetch(flags []string, commits ...ID) error {
	head, _ := r.Head() // the check reports a damaged one
	// In a partial clone, reading a file may start a second fetch.
	if r.BeforeFetch != nil && head != "" && !r.isPartialClone() {
		c, _ := r.commit(head) // Head has read it
		r.BeforeFetch(r.sides(r.newSnapshot(c), true))
	}
	err := r.program.fetch(fetchRequest{remote: "origin", flags: flags, ids: commits, known: head})
	r.objects.findPacks()
	r.boundary.Store(nil)
	return err
}

// FetchBranch returns the tip of a branch of origin: as the clone knows it, or else as origin has it now.
func (r *Repository) FetchBranch(name string) (ID, error) {
	if tip, err := r.tipOf("refs/remotes/origin/" + name); tip != "" || err != nil {
		return tip, err
	}
	listing, err := r.program.run("ls-remote", "origin", "refs/heads/"+name)
	for line := range strings.SplitSeq(listing, "\n") {
		if tip, ref, _ := strings.Cut(line, "\t"); ref == "refs/heads/"+name {
			return r.Fetch(tip)
		}
	}
	return "", cmp.Or(err, fmt.Errorf("origin has no branch %q", name))
}

// deepeningSteps are the flags of the fetches that bring ever more of a shallow clone's history.
var deepeningSteps = []string{"--deepen=64", "--deepen=1024", "--unshallow"}

// FetchMergeBase is MergeBase for two commits that origin has. It deepens a shallow clone until they meet.
func (r *Repository) FetchMergeBase(one, other ID) (ID, error) {
	fork, err := r.MergeBase(one, other)
	for _, step := range deepeningSteps {
		if !errors.Is(err, ErrNoMergeBase) || len(r.shallow()) == 0 {
			break
		}
		if err = r.fetch([]string{step}, one, other); err == nil {
			fork, err = r.MergeBase(one, other)
		}
	}
	return fork, err
}

// DefaultBranchName returns the name of the branch that holds the published history; "" if the clone does not know it.
func (r *Repository) DefaultBranchName() string {
	remote, _ := r.mainRemote()
	prefix := "refs/remotes/" + remote + "/"
	if target, err := r.program.run("symbolic-ref", "--quiet", prefix+"HEAD"); err == nil {
		return strings.TrimPrefix(target, prefix)
	}
	for _, name := range []string{"main", "master"} {
		if tip, _ := r.tipOf(prefix + name); tip != "" { // a damaged ref is reported when it is read for its commit
			return name
		}
	}
	return ""
}

// Push is one ref that git is about to update on a remote.
type Push struct {
	Remote, RemoteRef string
	// Before is what the remote has already: "" if the ref is new, or if this clone lacks its commit.
	Before, Head ID
}

// OfPush returns the sides for a push that has not been made yet.
func (r *Repository) OfPush(push Push) (*source.Sides, error) {
	remote, _ := r.mainRemote()
	updatesMainRemote := push.Before != "" && push.Remote == remote
	if updatesMainRemote && push.RemoteRef == "refs/heads/"+r.DefaultBranchName() {
		return r.Between(push.Before, push.Head) // so that what a forced push drops counts as deleted
	}
	published, doubt, err := r.defaultBranch()
	if err != nil {
		return nil, err
	}
	for _, known := range []ID{push.Before, published} {
		if known == "" {
			continue
		}
		if fork, err := r.MergeBase(known, push.Head); err == nil {
			return r.Pushed(published, doubt, fork, push.Head)
		} else if !errors.Is(err, ErrNoMergeBase) {
			return nil, err
		}
	}
	return r.Between("", push.Head)
}
