package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// checkCommand is what the root command, hook and ci share: everything but the choice of sides.
type checkCommand struct {
	mode           mode
	all, fix, diff bool
	formats        []string
	failOn         string
	maxWarnings    int
	// notices are shown with the result. The function that picks the sides may add some.
	notices []string
}

const never = "never"

var failOnChoices = []string{"error", "warning", "note", never}

func (c *checkCommand) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.all, "all", false, "report old findings too, not only what the change causes")
	flags.BoolVar(&c.fix, "fix", false, "apply the safe fixes to the working tree")
	flags.BoolVar(&c.diff, "diff", false, "print the safe fixes as a patch, and change nothing")
	flags.StringArrayVar(&c.formats, "format", nil, "write `NAME`[=FILE]: "+lint.Choices(formatNames())+"; may be repeated")
	flags.StringVar(&c.failOn, "fail-on", "error", "the lowest `SEVERITY` that fails: "+lint.Choices(failOnChoices))
	flags.IntVar(&c.maxWarnings, "max-warnings", -1, "fail if there are more than `N` warnings")
	flags.Lookup("max-warnings").DefValue = "0" // keeps "(default -1)" out of the help
	for name, choices := range map[string][]string{"format": formatNames(), "fail-on": failOnChoices} {
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // both are defined above
	}
}

// run checks and reports. Its error is the exit status.
func (c *checkCommand) run(paths []string, pick func(*workspace) (*source.Sides, error)) error {
	result, err := c.checkAndReport(paths, pick)
	if err != nil {
		return err
	}
	if result.ExitCode != lint.ExitPassed {
		return exitStatus(result.ExitCode)
	}
	return nil
}

// checkAndReport returns the result that it reported, which may be that nothing could be checked.
// Its error is one that no format has shown.
func (c *checkCommand) checkAndReport(paths []string, pick func(*workspace) (*source.Sides, error)) (*lint.Result, error) {
	outputs, err := parseOutputs(c.formats)
	var w *workspace
	if err == nil {
		w, err = openWorkspace(paths)
	}
	var result *lint.Result
	if err == nil {
		defer w.close()
		result, err = c.check(w, outputs, pick)
	}
	if err != nil {
		return reportError(outputs, rootOf(w), err), nil
	}
	if c.diff {
		outputs = slices.DeleteFunc(outputs, func(o output) bool { return o.file == "" })
		fmt.Fprintln(os.Stderr, report.Summary(result))
	}
	return result, writeOutputs(outputs, result, w)
}

func (c *checkCommand) check(w *workspace, outputs []output, pick func(*workspace) (*source.Sides, error)) (*lint.Result, error) {
	switch {
	case !slices.Contains(failOnChoices, c.failOn):
		return nil, errors.New("--fail-on: " + lint.Unknown("severity", c.failOn, failOnChoices))
	case c.fix && c.diff:
		return nil, errors.New("give only one of --fix and --diff")
	}
	sides, err := pick(w)
	if err != nil {
		return nil, err
	}
	request, err := w.request(sides)
	if err != nil {
		return nil, err
	}
	request.All = c.all
	for _, o := range outputs {
		request.WantWhole, request.WantEvents = request.WantWhole || o.Whole, request.WantEvents || o.Events
	}
	defer showProgress(request.Progress)()
	var outcome *engine.Outcome
	if c.fix || c.diff {
		outcome, err = c.mend(w, request)
	} else {
		outcome, err = engine.Run(request)
	}
	if err != nil {
		return nil, err
	}
	result := &outcome.Result
	result.Notices = append(c.notices, result.Notices...)
	result.IsChange = result.IsChange && !c.all
	if c.fails(result) {
		result.ExitCode = lint.ExitFailed
	}
	return result, nil
}

func (c *checkCommand) fails(result *lint.Result) bool {
	if warnings := result.Count(lint.Warning); c.maxWarnings >= 0 && warnings > c.maxWarnings {
		result.Notices = append(result.Notices, fmt.Sprintf("%s, and --max-warnings allows %d", lint.Count(warnings, "warning"), c.maxWarnings))
		return true
	}
	threshold, limited := lint.ParseSeverity(c.failOn)
	return limited && slices.ContainsFunc(result.Diagnostics, func(d lint.Diagnostic) bool { return d.Severity >= threshold })
}
