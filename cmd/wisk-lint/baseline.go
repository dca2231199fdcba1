package main

import (
	"context"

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
