package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

var _ = register(func() *cobra.Command {
	var m mode
	command := &cobra.Command{
		Use:   "review [--staged | --base REV | --commit REV] [PATH...]",
		Short: "Show what a change did, for the person who approves it",
		Long: `Show what awaits approval, what each run did, and what later agents will do
differently. Without a flag, the change is the working tree against the default
branch. The exit code is 0 whatever is found, and 2 if it could not check.`,
		Example: "  wisk-lint review --base origin/main\n  wisk-lint review --commit HEAD --format markdown",
	}
	m.addFlags(command.Flags())
	chosen := addChoiceFlag(command, "text", "markdown", "json")
	command.RunE = reportingErrors(func(command *cobra.Command, paths []string) error {
		format, formatErr := chosen()
		change, modeErr := m.change()
		if err := cmp.Or(formatErr, modeErr); err != nil {
			return err
		}
		show := func(ctx context.Context, s *session.Session) error { return showReview(ctx, s, change, format) }
		return inSession(show)(command, paths)
	})
	return command
})

func showReview(ctx context.Context, s *session.Session, change session.Mode, format string) error {
	result, err := s.Check(ctx, session.Request{Mode: change, Review: true})
	if err != nil {
		return err
	}
	if result.Count(lint.Error) > 0 {
		result.ExitCode = lint.ExitFailed // for the verdict that the review gives
	}
	at := slices.IndexFunc(report.ReviewFormats, func(f report.Format) bool { return f.Name == format })
	return writeOutputs([]output{{Format: &report.ReviewFormats[at]}}, result, s)
}
