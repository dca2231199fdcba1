package source

import (
	"hash/maphash"
	"strconv"
)

// Sides are the snapshots that one check looks at.
type Sides struct {
	New *Snapshot
	// Old holds what the change is measured against: one side, several during a merge, or none for a whole check.
	Old []*Snapshot
	// Published is the history that the change must leave alone. It is set whenever Old is.
	Published *Snapshot
	// Inherited are the earlier changes to published history that this one builds on, and is not blamed for.
	Inherited []Step
	// Doubt, if set, says why Published may hold records that are not published yet.
	Doubt string
	// IsPublishedAGuess is true if the default branch is unknown, and the commit before the change stands in for it.
	IsPublishedAGuess bool
	// Unmerged are the paths of New that still have conflicts.
	Unmerged []string
	// Disk is the working tree with nothing ignored, where Wisk installs its managed files.
	Disk *Snapshot
	// IsStored is true if New is a commit or the index, and false if it is the working tree.
	IsStored bool
	Git      Git

	Occasion Occasion
	// IsBranch is true if the change is all of a branch so far, and false if it is one commit.
	IsBranch bool
	// Branch is the commits that have led to New.
	Branch Branch
	// Flags are those that name the same change on the command line of its author, such as "--staged".
	Flags string
}

// Occasion is how far a change is on its way to the default branch.
type Occasion uint8

// The values of Occasion.
const (
	// Proposed is a change that is up for merging.
	Proposed Occasion = iota
	// Unfinished is a commit that is being made, or a push to another branch. A later check decides.
	Unfinished
	// Merged is a change in the merge queue, or on the default branch already. An earlier check has decided.
	Merged
)

// Branch is the commits that Head has and Base lacks. Both are raw ids, and either may be unknown.
type Branch struct {
	Base, Head string
	// MayFetch allows fetching those that the clone lacks.
	MayFetch bool
}

// States are the files of a Branch: at the commits of the base that it started from or merged, and at its own.
type States struct{ Forks, Own []*Snapshot }

// IsChange reports whether the check is of a change, and not of a whole side.
func (s *Sides) IsChange() bool { return len(s.Old) > 0 }

// Git is what a check asks of the repository itself.
type Git interface {
	// Exists is false for NoGit.
	Exists() bool
	// Hash returns what Entry.Hash would be for a file with a text.
	Hash(text string) string
	// Verify fails if the stored object of a file cannot be read.
	Verify(file Entry) error
	// IsCheckedOut reports whether the index has a stored file, and the copy on disk is as git last saw it.
	IsCheckedOut(file Entry) bool
	// AtCommit returns the files of a commit named by its id; nil if the repository lacks it.
	AtCommit(id string) *Snapshot
	// States reads a branch. Nothing else may use the repository meanwhile, since it may fetch.
	States(Branch) (States, error)
}

// NoGit is the Git of a folder outside any repository.
type NoGit struct{}

// Exists implements Git.
func (NoGit) Exists() bool { return false }

var seed = maphash.MakeSeed()

// Hash implements Git. Its hashes mean something only within one process.
func (NoGit) Hash(text string) string { return strconv.FormatUint(maphash.String(seed, text), 36) }

// Verify implements Git.
func (NoGit) Verify(Entry) error { return nil }

// IsCheckedOut implements Git.
func (NoGit) IsCheckedOut(Entry) bool { return false }

// States implements Git.
func (NoGit) States(Branch) (States, error) { return States{}, nil }

// AtCommit implements Git.
func (NoGit) AtCommit(string) *Snapshot { return nil }

// Step is a change from one snapshot to another.
type Step struct{ From, To *Snapshot }

// Err returns the first failure to read any side.
func (s *Sides) Err() error {
	all := append([]*Snapshot{s.New, s.Published}, s.Old...)
	for _, step := range s.Inherited {
		all = append(all, step.From, step.To)
	}
	for _, snapshot := range all {
		if snapshot != nil && snapshot.Err() != nil {
			return snapshot.Err()
		}
	}
	return nil
}
