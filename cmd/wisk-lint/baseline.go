package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

var _ = register(func() *cobra.Command {
	var prune bool
	command := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Accept today's findings, so that only new ones are reported",
		Example: `  wisk-lint baseline           write ` + session.BaselineFile + `
  wisk-lint baseline --prune   drop the entries that are no longer needed`,
		RunE: inSession(func(ctx context.Context, s *session.Session) error { return writeBaseline(ctx, s, prune) }),
	}
	command.Flags().BoolVar(&prune, "prune", false, "only drop entries; accept nothing new")
	return command
})

func writeBaseline(ctx context.Context, s *session.Session, prune bool) error {
	write, summary := s.Accept, "Accepted %s in %s. Commit that file."
	if prune {
		write, summary = s.Prune, "Dropped %s from %s. Commit that file."
	}
	count, err := write(ctx)
	if err == nil {
		say(summary, lint.Count(count, "finding"), s.LocalPath(session.BaselineFile))
	}
	return err
}

var _ = register(func() *cobra.Command {
	var m mode
	var reason string
	command := &cobra.Command{
		Use:   "allow --reason TEXT (--staged | --base REV) [PATH...]",
		Short: "Let a deliberate revert, pruning or correction of history through",
		Long: `Record the change's history/ findings in ` + session.BaselineFile + `, each bound to its
record's old and new content. Exactly those become warnings that show the reason.`,
		Example: `  wisk-lint allow --staged --reason "prune the runs of 2025"
  wisk-lint allow --base origin/main --reason "revert the pull request"`,
		RunE: inSession(func(ctx context.Context, s *session.Session) error {
			return allow(ctx, s, &m, strings.TrimSpace(reason))
		}),
	}
	m.addFlags(command.Flags())
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` that tells a reviewer why")
	return command
})

func allow(ctx context.Context, s *session.Session, m *mode, reason string) error {
	if reason == "" {
		return errors.New("allow needs a --reason, which reviewers will see")
	}
	chosen, err := m.chosen()
	if err != nil {
		return err
	}
	if chosen == (session.WorkingTree{}) {
		return errors.New("allow needs the change: give --staged or --base")
	}
	findings, err := s.Allow(ctx, chosen, reason)
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		say("Nothing to allow: the change has no history/ finding.")
		return nil
	}
	for _, f := range findings {
		say("%s: %s: %s", s.LocalPath(f.Path), f.Rule.ID, f.Message)
	}
	file := s.LocalPath(session.BaselineFile)
	say("Allowed %s. Run `git add %s`, so that it is part of the change.", lint.Count(len(findings), "finding"), file)
	return nil
}
