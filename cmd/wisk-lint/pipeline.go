package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/rules"
)

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:   "pipeline 'EXPR'",
		Short: "Check a Skill Forge pipeline expression, and show its plan",
		Long: `Check a Skill Forge pipeline expression, and show the workflows that it would run.
Nothing is run, and no file is read. The exit code is 0 if the expression is
runnable, with or without warnings, and 1 if it is not.`,
		Example:           "  wisk-lint pipeline 'QS[hono] -> TS[min:80] -> EX'\n  wisk-lint pipeline 'forge-auto ./lib --pin 2.1.0' --format json",
		ValidArgsFunction: cobra.NoFileCompletions,
		// An expression may start with a flag of its own.
		DisableFlagParsing: true,
	}
	chosen := addChoiceFlag(command, "text", "json")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		if at := slices.IndexFunc(arguments, func(a string) bool { return strings.ContainsFunc(a, unicode.IsSpace) }); at >= 0 && !slices.Contains(arguments, "--") {
			arguments = slices.Concat(arguments[:at], arguments[at+1:], []string{"--", arguments[at]})
		}
		flags := command.Flags()
		if err := flags.Parse(arguments); err != nil {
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

func showPlan(expression, format string) (err error) {
	plan := forge.Parse(expression)
	findings := rules.PlanFindings(plan)
	if !plan.Runnable() {
		plan = &forge.Plan{Errors: plan.Errors} // half a plan would mislead
	}
	if format == "json" {
		err = report.WriteJSON(os.Stdout, planData(expression, plan, findings))
	} else {
		_, err = fmt.Print(planText(expression, plan, findings))
	}
	if err == nil && !plan.Runnable() {
		return exitStatus(lint.ExitFailed)
	}
	return err
}

func planText(expression string, plan *forge.Plan, findings []lint.Finding) string {
	var text strings.Builder
	shown := func(part string) string {
		return report.Printable(strings.NewReplacer("\t", " ", "\r", " ", "\n", " ").Replace(part))
	}
	const mostShown = 20
	for _, f := range findings[:min(len(findings), mostShown)] {
		start, end := uniseg.StringWidth(shown(expression[:f.Span.Start])), uniseg.StringWidth(shown(expression[:f.Span.End]))
		fmt.Fprintf(&text, "%s[%s]: %s\n  | %s\n  | %s%s\n  = help: %s\n\n", f.Severity, f.Rule.ID, report.Printable(f.Message),
			shown(expression), strings.Repeat(" ", start), strings.Repeat("^", max(end-start, 1)), report.Printable(f.Help))
	}
	if !plan.Runnable() {
		return text.String() + "Not runnable: " + lint.Count(len(plan.Errors), "error") + ".\n"
	}
	if plan.Alias != "" {
		fmt.Fprintf(&text, "alias: %s\n", plan.Alias)
	}
	for _, argument := range plan.Arguments {
		fmt.Fprintf(&text, "%s: %s\n", argument.Name, report.Printable(argument.Value))
	}
	width := 0
	for _, step := range plan.Steps {
		width = max(width, uniseg.StringWidth(shown(lint.Shorten(step.String()))))
	}
	for i, step := range plan.Steps {
		word := shown(lint.Shorten(step.String()))
		fmt.Fprintf(&text, "%2d. %s%s  %s\n", i+1, word, strings.Repeat(" ", width-uniseg.StringWidth(word)), forge.WorkflowOf(step.Code).Name)
	}
	text.WriteString("Runnable: " + lint.Count(len(plan.Steps), "step"))
	if len(findings) > 0 {
		text.WriteString(", " + lint.Count(len(findings), "warning"))
	}
	return text.String() + ".\n"
}

type (
	planJSON struct {
		Runnable bool              `json:"runnable"`
		Alias    *string           `json:"alias"`
		Args     map[string]string `json:"args"`
		Steps    []planStepJSON    `json:"steps"`
		Findings []planFindingJSON `json:"findings"`
	}
	planStepJSON struct {
		Code   string       `json:"code"`
		Min    *json.Number `json:"min"`
		Mode   *string      `json:"mode"`
		Target *string      `json:"target"`
	}
	planFindingJSON struct {
		Rule      string `json:"rule"`
		Severity  string `json:"severity"`
		Line      int    `json:"line"`
		Column    int    `json:"column"`
		EndLine   int    `json:"end_line"`
		EndColumn int    `json:"end_column"`
		Message   string `json:"message"`
		Help      string `json:"help"`
	}
)

func nullIfEmpty[T ~string](text T) *T {
	if text == "" {
		return nil
	}
	return &text
}

func planData(expression string, plan *forge.Plan, findings []lint.Finding) planJSON {
	data := planJSON{plan.Runnable(), nullIfEmpty(plan.Alias), map[string]string{}, []planStepJSON{}, []planFindingJSON{}}
	for _, argument := range plan.Arguments {
		data.Args[argument.Name] = argument.Value
	}
	for _, step := range plan.Steps {
		data.Steps = append(data.Steps, planStepJSON{step.Code, nullIfEmpty(json.Number(step.Min)), nullIfEmpty(step.Mode), nullIfEmpty(step.Target)})
	}
	lines := source.NewLines(expression)
	for _, f := range findings {
		start, end := lines.Position(f.Span.Start), lines.Position(f.Span.End)
		data.Findings = append(data.Findings, planFindingJSON{f.Rule.ID, f.Severity.String(), start.Line, start.Column, end.Line, end.Column, f.Message, f.Help})
	}
	return data
}
