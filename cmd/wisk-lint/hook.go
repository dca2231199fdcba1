package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

var _ = register(func() *cobra.Command {
	check := &checkCommand{isHook: true}
	var staged, allFiles bool
	var remote string
	command := &cobra.Command{
		Use:   "hook [PATH...]",
		Short: "Check what a git hook is asked about",
		Long: `Check the push or the range that pre-commit or prek names; else the index, if git
is committing; else the whole working tree.`,
		Example: `  wisk-lint hook                    under pre-commit or prek, or as git's pre-commit hook
  wisk-lint hook --pre-push "$1"    as git's pre-push hook
  wisk-lint hook --all-files        everything, even during a commit`,
		RunE: func(command *cobra.Command, paths []string) error {
			isPush := command.Flags().Changed("pre-push")
			switch {
			case isPush && (allFiles || staged) || allFiles && staged:
				return usageError(command, errors.New("give only one of --staged, --all-files and --pre-push"))
			case isPush:
				return checkPushes(command.Context(), check, paths, remote)
			case allFiles:
				return check.run(command.Context(), paths, session.WorkingTree{})
			case staged:
				return check.run(command.Context(), paths, session.Staged{})
			default:
				return check.run(command.Context(), paths, session.Hook{})
			}
		},
	}
	flags := command.Flags()
	flags.BoolVar(&staged, "staged", false, "check the index, whatever the environment says")
	flags.BoolVar(&allFiles, "all-files", false, "check the whole working tree, whatever the environment says")
	flags.StringVar(&remote, "pre-push", "", "check each ref that git lists on standard input for a push to `REMOTE`")
	check.addFlags(command)
	return command
})

// checkPushes is git's own pre-push hook. Unlike pre-commit, it sees every ref of the push.
func checkPushes(ctx context.Context, check *checkCommand, paths []string, remote string) error {
	if isTerminal(os.Stdin) {
		return errors.New("--pre-push reads the lines that git gives its pre-push hook; " +
			"by hand, use `wisk-lint --base REV`")
	}
	pushes, err := session.ReadPushes(os.Stdin, remote)
	if err != nil {
		return fmt.Errorf("--pre-push: %w", err)
	}
	worst := lint.ExitPassed
	for _, push := range pushes {
		result, err := check.checkAndReport(ctx, paths, push)
		if err != nil {
			return err
		}
		worst = max(worst, result.ExitCode)
	}
	return exitStatus(worst)
}
