package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

// checkCommand is what the root command, hook and ci share: everything but the mode.
type checkCommand struct {
	all, fix, diff           bool
	approved, showSuppressed bool
	formats                  []string
	failOn                   string
	maxWarnings              int
	// isHook lets a repository without knowledge pass.
	isHook bool
	// hasSummary gathers what the change did, for a job's summary.
	hasSummary bool
}

const never = "never"

var failOnChoices = []string{"error", "warning", "note", never}

func (c *checkCommand) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.all, "all", false, "report old findings too, not only what the change causes")
	flags.BoolVar(&c.fix, "fix", false, "apply the safe fixes to the working tree")
	flags.BoolVar(&c.diff, "diff", false, "print the safe fixes as a patch, and change nothing")
	flags.BoolVar(&c.showSuppressed, "show-suppressed", false, "also list what comments and the baseline hide")
	flags.BoolVar(&c.approved, "approved", false, "for a maintainer: the change has your approval")
	formatUsage := "write `NAME`[=FILE]: " + lint.Choices(formatNames()) + "; may be repeated"
	flags.StringArrayVar(&c.formats, "format", nil, formatUsage)
	flags.StringVar(&c.failOn, "fail-on", "error", "the lowest `SEVERITY` that fails: "+lint.Choices(failOnChoices))
	flags.IntVar(&c.maxWarnings, "max-warnings", -1, "fail if there are more than `N` warnings")
	flags.Lookup("max-warnings").DefValue = "0" // keeps "(default -1)" out of the help
	for name, choices := range map[string][]string{"format": formatNames(), "fail-on": failOnChoices} {
		complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
		_ = command.RegisterFlagCompletionFunc(name, complete) // both are defined above
	}
}

// checked is the result of a check, which may be that nothing could be checked, and the session that gave it.
type checked struct {
	*lint.Result
	// session is nil if none could be opened.
	session *session.Session
}

// run checks and reports. Its error is the exit status.
func (c *checkCommand) run(ctx context.Context, paths []string, mode session.Mode) error {
	result, err := c.checkAndReport(ctx, paths, mode)
	if err != nil {
		return err
	}
	return exitStatus(result.ExitCode)
}

// checkAndReport returns what it reported. Its error is one that no format has shown.
func (c *checkCommand) checkAndReport(ctx context.Context, paths []string, mode session.Mode) (checked, error) {
	outputs, err := parseOutputs(c.formats)
	if err != nil {
		return checked{Result: reportError(outputs, "", err)}, nil
	}
	s, err := openSession(paths)
	if err != nil {
		return checked{Result: reportError(outputs, "", err)}, nil
	}
	defer s.Close()
	result, err := c.check(ctx, s, mode, outputs)
	if err != nil {
		return checked{reportError(outputs, s.Root(), err), s}, nil
	}
	if c.fails(result) {
		result.ExitCode = lint.ExitFailed
	}
	writesSARIF := slices.ContainsFunc(outputs, func(o output) bool { return o.Name == "sarif" })
	if notice := report.SARIFNotice(result); writesSARIF && notice != "" {
		result.Notices = append(result.Notices, notice)
	}
	if c.diff {
		outputs = slices.DeleteFunc(outputs, func(o output) bool { return o.file == "" })
		fmt.Fprintln(os.Stderr, report.Summary(result))
	}
	return checked{result, s}, writeOutputs(outputs, result, s)
}

func (c *checkCommand) check(
	ctx context.Context, s *session.Session, mode session.Mode, outputs []output,
) (*lint.Result, error) {
	if !slices.Contains(failOnChoices, c.failOn) {
		return nil, errors.New("--fail-on: " + lint.Unknown("severity", c.failOn, failOnChoices))
	}
	request := session.Request{
		Mode:        mode,
		All:         c.all,
		Approved:    c.approved,
		MayBeEmpty:  c.isHook,
		Review:      c.hasSummary,
		Hidden:      c.showSuppressed,
		FoldsFloods: !c.hasSummary,
		Progress:    &lint.Progress{},
	}
	for _, o := range outputs {
		request.Whole = request.Whole || o.Whole
		request.Review = request.Review || o.Review
		request.FoldsFloods = request.FoldsFloods && o.FoldsFloods
	}
	defer showProgress(request.Progress)()
	switch {
	case c.fix && c.diff:
		return nil, errors.New("give only one of --fix and --diff")
	case c.fix:
		return s.Fix(ctx, request)
	case c.diff:
		return s.Diff(ctx, request, os.Stdout, isTerminal(os.Stdout))
	default:
		return s.Check(ctx, request)
	}
}

func (c *checkCommand) fails(result *lint.Result) bool {
	threshold, hasThreshold := lint.ParseSeverity(c.failOn)
	warnings, reachesThreshold := 0, false
	for i := range result.Diagnostics {
		d := &result.Diagnostics[i]
		if d.IsApproved {
			continue // or no approval could turn a strict check green
		}
		if d.Severity == lint.Warning {
			warnings++
		}
		reachesThreshold = reachesThreshold || hasThreshold && d.Severity >= threshold
	}
	if c.maxWarnings >= 0 && warnings > c.maxWarnings {
		notice := fmt.Sprintf("%s, and --max-warnings allows %d", lint.Count(warnings, "warning"), c.maxWarnings)
		result.Notices = append(result.Notices, notice)
		return true
	}
	return reachesThreshold
}
