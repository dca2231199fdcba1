package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint/overview"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:     "status [PATH...]",
		Short:   "Show what is unfinished, who left it, and what each open run still needs",
		Example: "  wisk-lint status\n  wisk-lint status --format json",
	}
	chosen := addChoiceFlag(command, "text", "json")
	run := inSession(func(ctx context.Context, s *session.Session) error {
		format, formatErr := chosen()
		now, timeErr := s.Now()
		if err := cmp.Or(formatErr, timeErr); err != nil {
			return err
		}
		bundles, err := s.Bundles(ctx)
		if err != nil {
			return err
		}
		status := overview.NewStatus(bundles, now, s.SharedPath)
		if format == "json" {
			return report.WriteJSON(os.Stdout, status)
		}
		return status.WriteText(os.Stdout)
	})
	command.RunE = reportingErrors(run)
	return command
})

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:   "trace ID [PATH...]",
		Short: "Show what a record rests on, and what rests on it",
		Long:  "Show what a record rests on, and what rests on it. ID may also be the record's file.",
		Example: `  wisk-lint trace skills/parse-dates
  wisk-lint trace runs/20260105T090000Z-import --format mermaid`,
	}
	chosen := addChoiceFlag(command, "text", "json", "mermaid")
	command.RunE = reportingErrors(func(command *cobra.Command, arguments []string) error {
		format, formatErr := chosen()
		if err := cmp.Or(formatErr, oneArgument(command, arguments[:min(len(arguments), 1)])); err != nil {
			return err
		}
		show := func(ctx context.Context, s *session.Session) error { return showTrace(ctx, s, arguments[0], format) }
		return inSession(show)(command, arguments[1:])
	})
	return command
})

func showTrace(ctx context.Context, s *session.Session, name, format string) error {
	bundles, err := s.Bundles(ctx)
	if err != nil {
		return err
	}
	path, _ := s.PathOf(name) // a name that is no path here is looked up as an id
	trace, err := overview.NewTrace(bundles, name, path, s.SharedPath)
	switch {
	case err != nil:
		return err
	case format == "json":
		return report.WriteJSON(os.Stdout, trace)
	case format == "mermaid":
		return trace.WriteMermaid(os.Stdout)
	default:
		return trace.WriteText(os.Stdout)
	}
}

// reportingErrors has a command give its error in its --format too, so that a program that reads JSON always gets JSON.
func reportingErrors(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		err := run(command, arguments)
		if err == nil {
			return nil
		}
		format := command.Flag("format").Value.String()
		outputs, _ := parseOutputs([]string{format}) // a format that a check lacks cannot give errors
		return exitStatus(reportError(slices.DeleteFunc(outputs, isToFile), "", err).ExitCode)
	}
}

func isToFile(o output) bool { return o.file != "" }
