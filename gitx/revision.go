package gitx

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

type revisionResolver interface {
	// resolve returns the object that a name without ~ and ^ suffixes stands for; "" if there is none.
	resolve(name string) (ID, error)
}

// Resolve returns the commit that a revision names.
func (r *Repository) Resolve(revision string) (ID, error) {
	name, suffixes := revision, ""
	if at := strings.IndexAny(revision, "~^"); at >= 0 && strings.Trim(revision[at:], "~^0123456789") == "" && revision[0] != ':' {
		name, suffixes = revision[:at], revision[at:]
	}
	id, err := r.lookUp(name)
	if err != nil {
		return "", err
	}
	if id == "" {
		cure := "check its spelling, or run `git fetch`"
		if len(r.shallow()) > 0 {
			cure = "this is a shallow clone: fetch that revision, " + deepen
		}
		return "", fmt.Errorf("unknown revision %q; %s", revision, cure)
	}
	for suffixes != "" && err == nil {
		operator, digits := suffixes[0], suffixes[1:]
		suffixes = strings.TrimLeft(digits, "0123456789")
		count, notNumber := strconv.Atoi(digits[:len(digits)-len(suffixes)])
		if notNumber != nil {
			count = 1
		}
		if operator == '^' && count > 0 {
			id, err = r.parent(id, count, revision)
		}
		for ; operator == '~' && count > 0 && err == nil; count-- {
			id, err = r.parent(id, 1, revision)
		}
	}
	if err != nil {
		return "", err
	}
	return r.peel(id)
}

// lookUp returns the commit of a name, or "".
func (r *Repository) lookUp(name string) (ID, error) {
	if name == "" || name[0] == '-' {
		return "", nil
	}
	id, err := r.refs.resolve(name)
	if id == "" || err != nil {
		return "", err
	}
	return r.peel(id)
}

func (r *Repository) parent(id ID, number int, revision string) (ID, error) {
	c, err := r.commit(id)
	if err != nil {
		return "", err
	}
	if number > len(c.parents) {
		return "", fmt.Errorf("unknown revision %q: the commit %s has no such parent", revision, id.Short())
	}
	return c.parents[number-1], nil
}

// peel follows annotated tags to their commit.
func (r *Repository) peel(id ID) (ID, error) {
	for {
		if _, known := r.commits.Load(id); known {
			return id, nil
		}
		kind, content, err := r.read(id, noLimit)
		if err != nil {
			return "", err
		}
		if kind == "commit" {
			_, err = r.parseCommit(id, content)
			return id, err
		}
		target, _, _ := strings.Cut(strings.TrimPrefix(content, "object "), "\n")
		next, valid := r.parseID(target)
		if kind != "tag" || !valid {
			return "", fmt.Errorf("%s is a %s, not a commit", id.Short(), kind)
		}
		id = next
	}
}

// Head returns the commit that is checked out; "" before the first one.
func (r *Repository) Head() (ID, error) { return r.lookUp("HEAD") }

type nativeRefs struct{ *Repository }

func (n nativeRefs) resolve(name string) (ID, error) {
	if id, valid := n.parseID(name); valid {
		return id, nil
	}
	if name == "@" {
		name = "HEAD"
	}
	if plumbing.ReferenceName("refs/heads/"+name).Validate() != nil && name != "HEAD" {
		return n.program.resolve(name) // @{upstream}, :/text and the rest of git's grammar
	}
	for _, rule := range plumbing.RefRevParseRules {
		if id, err := n.ref(fmt.Sprintf(rule, name), 0); id != "" || err != nil {
			return id, err
		}
	}
	const shortestAbbreviation = 4
	abbreviation := strings.ToLower(name)
	if at := strings.LastIndex(abbreviation, "-g"); at >= 0 {
		abbreviation = abbreviation[at+len("-g"):] // as `git describe` prints it
	}
	if objects, native := n.objects.(*nativeObjects); native && len(abbreviation) >= shortestAbbreviation {
		if ids := objects.withPrefix(abbreviation); len(ids) == 1 {
			return ids[0], nil
		} else if len(ids) > 1 {
			return n.program.resolve(name + "^{commit}")
		}
	}
	return "", nil
}

// ref reads the loose file itself: go-git takes a damaged one for absent, and answers from the stale packed refs.
func (n nativeRefs) ref(name string, depth int) (ID, error) {
	const deepest = 5
	shared := strings.HasPrefix(name, "refs/") && !strings.HasPrefix(name, "refs/bisect/") && !strings.HasPrefix(name, "refs/worktree/")
	if !strings.HasPrefix(name, "refs/") && !strings.HasSuffix(name, "HEAD") || strings.Contains(name, "..") {
		return "", nil
	}
	path := filepath.Join(n.GitDir, name)
	if shared {
		path = filepath.Join(n.commonDir, name)
	}
	line := readLine(path)
	if target, symbolic := strings.CutPrefix(line, "ref: "); symbolic && depth < deepest {
		return n.ref(target, depth+1)
	}
	if id, valid := n.parseID(append(strings.Fields(line), "")[0]); valid {
		return id, nil
	}
	if source.IsFile(path) {
		return "", fmt.Errorf("the ref %s is damaged; run `git fsck`", name)
	}
	if !shared {
		return "", nil
	}
	packed, err := dotgit.New(osfs.New(n.commonDir)).Ref(plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("the packed refs are damaged (%w); run `git fsck`", err)
	}
	hash := packed.Hash()
	return ID(hash[:]), nil
}
