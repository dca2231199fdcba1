// Command wisk-lint checks the knowledge that Wisk agents keep in git.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	_ "github.com/wisk-lint/wisk-lint/cmd/wisk-lint/internal/collector"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
)

// exitStatus ends the program with a code whose cause has already been shown.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	safefile.FinishWritesOnSignal()
	err := newRootCommand().Execute()
	if status, shown := errors.AsType[exitStatus](err); shown {
		os.Exit(int(status))
	}
	if err != nil {
		printError(err)
		os.Exit(lint.ExitError)
	}
}

func printError(err error) {
	fmt.Fprintln(os.Stderr, "wisk-lint: error:", report.Printable(err.Error()))
}

// subcommands is filled by the files that define them.
var subcommands []func() *cobra.Command

func register(command func() *cobra.Command) bool {
	subcommands = append(subcommands, command)
	return true
}

func newRootCommand() *cobra.Command {
	var check checkCommand
	var m mode
	var wantsVersion bool
	root := &cobra.Command{
		Use:   "wisk-lint [PATH...]",
		Short: "Check the knowledge that Wisk agents keep in git",
		Long: `Check the knowledge that Wisk agents keep in git: frontmatter, references,
RunSpec pins, goals and handoffs, lineage, and history.

A PATH is a bundle, something inside one, or a folder that holds some. Without
one, bundles are discovered. The exit code is 0 if the check passed, 1 if it
found something, and 2 if it could not check.`,
		Example: `  wisk-lint ./knowledge          everything in a bundle
  wisk-lint --staged             what the next commit causes
  wisk-lint --base origin/main   what this branch causes
  wisk-lint --fix                apply the fixes that are safe
  wisk-lint --format sarif=out.sarif --format github`,
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, paths []string) error {
			if wantsVersion {
				printVersion()
				return nil
			}
			chosen, err := m.chosen()
			if err != nil {
				return usageError(command, err)
			}
			return check.run(command.Context(), paths, chosen)
		},
	}
	m.addFlags(root.Flags())
	check.addFlags(root)
	// Cobra's own flag would need a template, for which the linker keeps every method of every type.
	root.Flags().BoolVarP(&wantsVersion, "version", "v", false, "version for wisk-lint")
	root.SetFlagErrorFunc(usageError)
	for _, command := range subcommands {
		root.AddCommand(command())
	}
	return root
}
