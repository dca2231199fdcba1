package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// mode is the flags that say what is checked against what.
type mode struct {
	staged             bool
	base, head, commit revision
}

// revision tells an empty value, which an unset shell variable gives, from a flag that is not there.
type revision struct {
	name  string
	given bool
}

func (r *revision) String() string { return r.name }
func (r *revision) Type() string   { return "REV" }
func (r *revision) Set(name string) error {
	r.name, r.given = name, true
	return nil
}

func (m *mode) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&m.staged, "staged", false, "check what committing the index would cause")
	flags.Var(&m.base, "base", "check what the branch has caused since it left this revision")
	flags.Var(&m.head, "head", "with --base: the branch's tip, in place of the working tree")
	flags.Var(&m.commit, "commit", "check what this commit caused")
}

func (m *mode) sides(w *workspace) (*source.Sides, error) {
	switch {
	case m.staged && (m.base.given || m.commit.given) || m.base.given && m.commit.given:
		return nil, errors.New("give only one of --staged, --base and --commit")
	case m.head.given && !m.base.given:
		return nil, errors.New("--head needs --base")
	case !m.staged && !m.base.given && !m.commit.given:
		return w.worktree()
	}
	repository, err := w.git("checking a change")
	if err != nil {
		return nil, err
	}
	if m.staged {
		return repository.NextCommit()
	}
	var base, head, commit gitx.ID
	for _, named := range []struct {
		revision
		id *gitx.ID
	}{{m.base, &base}, {m.head, &head}, {m.commit, &commit}} {
		if named.given {
			if *named.id, err = repository.Resolve(named.name); err != nil {
				return nil, err
			}
		}
	}
	if m.commit.given {
		return repository.OfCommit(commit)
	}
	return repository.Branch(base, head)
}
