package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/rules"
)

var _ = register(func() *cobra.Command {
	var m mode
	var allowance session.Allowance
	command := &cobra.Command{
		Use:   "allow --reason TEXT [--staged | --base REV | --commit REV] [PATH | RULE]...",
		Short: "Ask a maintainer to let a revert, a pruning or a correction of history through",
		Long: `Record the change's history/ findings in ` + session.BaselineFile + `, each bound to its
record's old and new content. In a Wisk bundle that is a request: the findings
pass once a maintainer approves the change. A PATH or a RULE narrows it. Without
a flag, the change is the working tree against the default branch.`,
		Example: `  wisk-lint allow --staged --reason "prune the runs of 2025"
  wisk-lint allow --base origin/main --reason "revert the pull request"
  wisk-lint allow --reason "redact a token" history/rewritten knowledge/runs`,
		RunE: func(command *cobra.Command, arguments []string) error {
			paths, err := complete(&allowance, &m, arguments)
			if err != nil {
				return err
			}
			run := func(ctx context.Context, s *session.Session) error { return allow(ctx, s, allowance) }
			return inSession(run)(command, paths)
		},
	}
	m.addFlags(command.Flags())
	command.Flags().StringVar(&allowance.Reason, "reason", "", "`TEXT` that tells a reviewer why")
	command.Flags().StringArrayVar(&allowance.Rules, "rule", nil, "record only the findings of `RULE`; may be repeated")
	return command
})

// complete fills an allowance in from the flags and the arguments, and returns the arguments that are paths.
func complete(allowance *session.Allowance, m *mode, arguments []string) (paths []string, err error) {
	allowance.Reason = strings.TrimSpace(allowance.Reason)
	if allowance.Reason == "" {
		return nil, errors.New("allow needs a --reason, which reviewers will see")
	}
	allowance.Mode, err = m.change()
	if err != nil {
		return nil, err
	}
	known := rules.All().Patterns()
	for _, name := range allowance.Rules {
		if !slices.Contains(known, name) {
			return nil, errors.New("--rule: " + lint.Unknown("rule", name, known))
		}
	}
	for _, argument := range arguments {
		if slices.Contains(known, argument) && !source.IsFile(argument) {
			allowance.Rules = append(allowance.Rules, argument)
		} else {
			paths = append(paths, argument)
		}
	}
	return paths, nil
}

func allow(ctx context.Context, s *session.Session, allowance session.Allowance) error {
	findings, err := s.Allow(ctx, allowance)
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		say("Nothing to allow: the change has no such history/ finding.")
		return nil
	}
	for _, f := range findings {
		say("%s: %s: %s", s.LocalPath(f.Path), f.Rule.ID, f.Message)
	}
	file := s.LocalPath(session.BaselineFile)
	say("Recorded %s. Run `git add %s`, so that it is part of the change.", lint.Count(len(findings), "finding"), file)
	if slices.ContainsFunc(findings, func(f *lint.Finding) bool { return f.Transition.InWisk }) {
		say("This is a request. Say in the pull request that it needs a maintainer's approval.")
	}
	return nil
}
