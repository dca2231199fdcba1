package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/wisk-lint/wisk-lint/lint/session"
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

// change returns the mode that the flags name. Without any, it is the working tree against the default branch.
func (m *mode) change() (session.Mode, error) {
	chosen, err := m.chosen()
	if chosen == (session.WorkingTree{}) {
		return session.Unpublished{}, nil
	}
	return chosen, err
}

// chosen returns the mode that the flags name.
func (m *mode) chosen() (session.Mode, error) {
	switch {
	case m.staged && (m.base.given || m.commit.given) || m.base.given && m.commit.given:
		return nil, errors.New("give only one of --staged, --base and --commit")
	case m.head.given && !m.base.given:
		return nil, errors.New("--head needs --base")
	case m.staged:
		return session.Staged{}, nil
	case m.commit.given:
		return session.Commit{Revision: m.commit.name}, nil
	case m.head.given:
		return session.Range{Base: m.base.name, Head: m.head.name}, nil
	case m.base.given:
		return session.Branch{Base: m.base.name}, nil
	default:
		return session.WorkingTree{}, nil
	}
}
