package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/overview"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/rules"
)

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:   "pipeline 'EXPR'",
		Short: "Check a Skill Forge pipeline expression, and show its plan",
		Long: `Check a Skill Forge pipeline expression, and show the workflows that it would run.
Nothing is run, and no file is read. The exit code is 0 if the expression is
runnable, with or without warnings, and 1 if it is not.`,
		Example: `  wisk-lint pipeline 'QS[hono] -> TS[min:80] -> EX'
  wisk-lint pipeline 'forge-auto ./lib --pin 2.1.0' --format json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		// An expression may start with a flag of its own.
		DisableFlagParsing: true,
	}
	chosen := addChoiceFlag(command, "text", "json")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		flags := command.Flags()
		if err := flags.Parse(withExpressionLast(arguments)); err != nil {
			return fmt.Errorf("%w; put the whole expression in quotes", err)
		}
		if flags.Changed("help") {
			return command.Help()
		}
		format, err := chosen()
		if err = cmp.Or(err, oneArgument(command, flags.Args())); err != nil {
			return err
		}
		return showPlan(flags.Arg(0), format)
	}
	return command
})

// withExpressionLast moves the first argument that holds a space behind a "--", so that it is not read as a flag.
func withExpressionLast(arguments []string) []string {
	hasSpace := func(argument string) bool { return strings.ContainsFunc(argument, unicode.IsSpace) }
	at := slices.IndexFunc(arguments, hasSpace)
	if at < 0 || slices.Contains(arguments, "--") {
		return arguments
	}
	return slices.Concat(arguments[:at], arguments[at+1:], []string{"--", arguments[at]})
}

func showPlan(expression, format string) (err error) {
	plan := forge.Parse(expression)
	findings := rules.PlanFindings(plan)
	if !plan.Runnable() {
		plan = &forge.Plan{Errors: plan.Errors} // half a plan would mislead
	}
	if format == "json" {
		err = report.WriteJSON(os.Stdout, overview.PlanData(expression, plan, findings))
	} else {
		_, err = fmt.Print(overview.PlanText(expression, plan, findings))
	}
	if err == nil && !plan.Runnable() {
		return exitStatus(lint.ExitFailed)
	}
	return err
}
