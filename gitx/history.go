package gitx

import (
	"path/filepath"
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
	return r.decodeCommit(id, content)
}

func (r *Repository) decodeCommit(id ID, content string) (*commit, error) {
	c, err := parseCommit(id, content)
	if err != nil {
		return nil, damaged("commit", id, err)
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

// shallow returns the commits at which the history of a shallow clone ends.
func (r *Repository) shallow() map[ID]bool {
	if known := r.boundary.Load(); known != nil {
		return *known
	}
	boundary := map[ID]bool{}
	for line := range strings.FieldsSeq(readText(filepath.Join(r.commonDir, "shallow"))) {
		if id, valid := r.parseID(line); valid {
			boundary[id] = true
		}
	}
	r.boundary.Store(&boundary)
	return boundary
}
