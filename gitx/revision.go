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
	// ref is resolve for the full name of a ref. A branch or a tag that merely has such a name does not count.
	ref(name string) (ID, error)
}

const digits = "0123456789"

// Resolve returns the commit that a revision names.
func (r *Repository) Resolve(revision string) (ID, error) {
	name, suffixes := cutSuffixes(revision)
	id, err := r.lookUp(name)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", r.unknownRevision(revision)
	}
	for suffixes != "" {
		var step ancestorStep
		step, suffixes = cutStep(suffixes)
		for range step.times {
			id, err = r.parent(id, step.parent, revision)
			if err != nil {
				return "", err
			}
		}
	}
	return r.peel(id)
}

func (r *Repository) unknownRevision(revision string) error {
	cure := "check its spelling, or run `git fetch`"
	if len(r.shallow()) > 0 {
		cure = "this is a shallow clone: fetch that revision, " + deepen
	}
	return fmt.Errorf("unknown revision %q; %s", revision, cure)
}

// cutSuffixes splits "main~2^" into "main" and "~2^". Any other syntax stays in the name, for git to read.
func cutSuffixes(revision string) (name, suffixes string) {
	at := strings.IndexAny(revision, "~^")
	if at < 0 || revision[0] == ':' || strings.Trim(revision[at:], "~^"+digits) != "" {
		return revision, ""
	}
	return revision[:at], revision[at:]
}

// ancestorStep is one suffix of a revision: which parent to go to, counted from 1, and how many times.
type ancestorStep struct{ parent, times int }

func cutStep(suffixes string) (step ancestorStep, rest string) {
	rest = strings.TrimLeft(suffixes[1:], digits)
	number := 1
	if written := suffixes[1 : len(suffixes)-len(rest)]; written != "" {
		number, _ = strconv.Atoi(written) // too large a number becomes the largest, which no history reaches
	}
	if suffixes[0] == '^' && number > 0 {
		return ancestorStep{parent: number, times: 1}, rest
	}
	return ancestorStep{parent: 1, times: number}, rest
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

// tipOf returns the commit of a ref with a full name, such as refs/heads/main, or "".
func (r *Repository) tipOf(ref string) (ID, error) {
	id, err := r.refs.ref(ref)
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
			_, err = r.decodeCommit(id, content)
			return id, err
		}
		if kind != "tag" {
			return "", fmt.Errorf("%s is a %s, not a commit", id.Short(), kind)
		}
		target, err := parseTag(id, content)
		if err != nil {
			return "", damaged("tag", id, err)
		}
		id = target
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
		if id, err := n.ref(fmt.Sprintf(rule, name)); id != "" || err != nil {
			return id, err
		}
	}
	return n.abbreviated(name)
}

// abbreviated resolves the start of an id, alone or as `git describe` prints it.
func (n nativeRefs) abbreviated(name string) (ID, error) {
	const shortest = 4
	prefix := strings.ToLower(name)
	if at := strings.LastIndex(prefix, "-g"); at >= 0 {
		prefix = prefix[at+len("-g"):]
	}
	objects, isNative := n.objects.(*nativeObjects)
	if !isNative || len(prefix) < shortest {
		return "", nil
	}
	switch ids := objects.withPrefix(prefix); len(ids) {
	case 0:
		return "", nil
	case 1:
		return ids[0], nil
	default:
		return n.program.resolve(name + "^{commit}")
	}
}

func (n nativeRefs) ref(name string) (ID, error) { return n.follow(name, 0) }

// follow reads the loose file itself: go-git takes a damaged one for absent, and answers from the stale packed refs.
func (n nativeRefs) follow(name string, depth int) (ID, error) {
	const deepest = 5
	isRef := strings.HasPrefix(name, "refs/") || strings.HasSuffix(name, "HEAD")
	if !isRef || strings.Contains(name, "..") {
		return "", nil
	}
	path := filepath.Join(n.GitDir, name)
	if isShared(name) {
		path = filepath.Join(n.commonDir, name)
	}
	line := readLine(path)
	if target, isSymbolic := strings.CutPrefix(line, "ref: "); isSymbolic && depth < deepest {
		return n.follow(target, depth+1)
	}
	if id, valid := n.parseID(firstWord(line)); valid {
		return id, nil
	}
	if source.IsFile(path) {
		return "", fmt.Errorf("the ref %s is damaged; run `git fsck`", name)
	}
	if !isShared(name) {
		return "", nil
	}
	return n.packedRef(name)
}

// isShared reports whether a ref is the same in all the working trees of a repository.
func isShared(ref string) bool {
	isPrivate := strings.HasPrefix(ref, "refs/bisect/") || strings.HasPrefix(ref, "refs/worktree/")
	return strings.HasPrefix(ref, "refs/") && !isPrivate
}

func (n nativeRefs) packedRef(name string) (ID, error) {
	packed, err := dotgit.New(osfs.New(n.commonDir)).Ref(plumbing.ReferenceName(name))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("the packed refs are damaged (%w); run `git fsck`", err)
	}
	return idOf(packed.Hash()), nil
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}
