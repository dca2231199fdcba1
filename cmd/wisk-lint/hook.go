package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(func() *cobra.Command {
	check := &checkCommand{}
	var allFiles bool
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
			case isPush && (allFiles || check.mode.staged) || allFiles && check.mode.staged:
				return usageError(command, errors.New("give only one of --staged, --all-files and --pre-push"))
			case isPush:
				return checkPushedRefs(check, paths, remote)
			case allFiles || check.mode.staged:
				return check.run(paths, asHook(check.mode.sides))
			}
			return check.run(paths, asHook(hookSides))
		},
	}
	command.Flags().BoolVar(&check.mode.staged, "staged", false, "check the index, whatever the environment says")
	command.Flags().BoolVar(&allFiles, "all-files", false, "check the whole working tree, whatever the environment says")
	command.Flags().StringVar(&remote, "pre-push", "", "check each ref that git lists on standard input for a push to `REMOTE`")
	check.addFlags(command)
	return command
})

func asHook(pick func(*workspace) (*source.Sides, error)) func(*workspace) (*source.Sides, error) {
	return func(w *workspace) (*source.Sides, error) {
		w.isHook = true
		return pick(w)
	}
}

// hookSides reads the variables of git and of pre-commit. None of them names the stage.
func hookSides(w *workspace) (*source.Sides, error) {
	from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF")
	remote, remoteRef, localRef := os.Getenv("PRE_COMMIT_REMOTE_NAME"), os.Getenv("PRE_COMMIT_REMOTE_BRANCH"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")
	switch {
	case (remoteRef != "" || remote != "") && to != "":
		return pushSides(w, remote, remoteRef, from, to)
	case localRef != "" && from == "": // a push that includes the root commit
		return pushSides(w, remote, remoteRef, "", localRef)
	case (from == "") != (to == ""):
		return nil, errors.New("only one of PRE_COMMIT_FROM_REF and PRE_COMMIT_TO_REF is set")
	case from != "":
		return (&mode{base: revision{from, true}, head: revision{to, true}}).sides(w)
	}
	return (&mode{staged: os.Getenv("GIT_INDEX_FILE") != ""}).sides(w)
}

func pushSides(w *workspace, remote, remoteRef, before, head string) (*source.Sides, error) {
	repository, err := w.git("checking a push")
	if err != nil {
		return nil, err
	}
	push := gitx.Push{Remote: remote, RemoteRef: remoteRef}
	if push.Head, err = repository.Resolve(head); err != nil {
		return nil, err
	}
	if before != "" && !gitx.IsNull(before) {
		push.Before, _ = repository.Resolve(before) // the remote may be ahead of this clone; then more is reported, not less
	}
	return repository.OfPush(push)
}

// checkPushedRefs is git's own pre-push hook. Unlike pre-commit, it sees every ref of the push.
func checkPushedRefs(check *checkCommand, paths []string, remote string) error {
	if isTerminal(os.Stdin) {
		return errors.New("--pre-push reads the lines that git gives its pre-push hook; by hand, use `wisk-lint --base REV`")
	}
	worst := lint.ExitPassed
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) < 4 {
			return fmt.Errorf("--pre-push: %s is not a line that git gives its pre-push hook", lint.Quote(lines.Text()))
		}
		fields = fields[len(fields)-3:] // the local ref is as it was typed, and may hold spaces
		head, remoteRef, before := fields[0], fields[1], fields[2]
		if gitx.IsNull(head) {
			continue
		}
		check.notices = []string{"this is about the push to " + remoteRef}
		result, err := check.checkAndReport(paths, func(w *workspace) (*source.Sides, error) { return pushSides(w, remote, remoteRef, before, head) })
		if err != nil {
			return err
		}
		worst = max(worst, result.ExitCode)
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	return exitStatus(worst)
}
