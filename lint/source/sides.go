package source

// Sides are the snapshots that one check looks at.
type Sides struct {
	New *Snapshot
	// Old holds what the change is measured against: one side, or several during a merge. It is empty for a whole check.
	Old []*Snapshot
	// Published is the history that the change must leave alone. It is set whenever Old is.
	Published *Snapshot
	// Inherited are the earlier changes to published history that this one builds on, and is not blamed for.
	Inherited []Step
	// Doubt, if set, says why Published may hold records that are not published yet.
	Doubt string
	// Unmerged are the paths of New that still have conflicts.
	Unmerged []string
	// Disk is the working tree with nothing ignored, where Wisk installs its managed files.
	Disk *Snapshot
	// Hash returns the git object id of a file's text. It is nil outside git.
	Hash func(text string) string
	// Verify fails if the stored object of a file of New cannot be read. It is nil if New is not stored in git.
	Verify func(file Entry) error
	// AtCommit returns the files of a commit named by its id; nil if the repository lacks it. It is nil outside git.
	AtCommit func(id string) *Snapshot
}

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
