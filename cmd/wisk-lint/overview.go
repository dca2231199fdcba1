package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/overview"
	"github.com/wisk-lint/wisk-lint/lint/report"
)

// withBundles loads the working tree's bundles for a command that shows them in a format.
func withBundles(paths []string, chosen func() (string, error), show func(*workspace, engine.Request, []*bundle.Bundle, string) error) error {
	format, err := chosen()
	if err != nil {
		return err
	}
	return inWorkspace(func(w *workspace) error {
		request, err := w.worktreeRequest()
		if err != nil {
			return err
		}
		bundles, err := engine.Bundles(request)
		if err != nil {
			return err
		}
		return show(w, request, bundles, format)
	})(nil, paths)
}

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:     "status [PATH...]",
		Short:   "Show what is unfinished, who left it, and what each open run still needs",
		Example: "  wisk-lint status\n  wisk-lint status --format json",
	}
	chosen := addChoiceFlag(command, "text", "json")
	command.RunE = func(_ *cobra.Command, paths []string) error {
		return withBundles(paths, chosen, func(w *workspace, request engine.Request, bundles []*bundle.Bundle, format string) error {
			status := overview.NewStatus(bundles, request.Now, w.sharedPath)
			if format == "json" {
				return report.WriteJSON(os.Stdout, status)
			}
			return status.WriteText(os.Stdout)
		})
	}
	return command
})

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:     "trace ID [PATH...]",
		Short:   "Show what a record rests on, and what rests on it",
		Long:    "Show what a record rests on, and what rests on it. ID may also be the record's file.",
		Example: "  wisk-lint trace skills/parse-dates\n  wisk-lint trace runs/20260105T090000Z-import --format mermaid",
		Args: func(command *cobra.Command, arguments []string) error {
			return oneArgument(command, arguments[:min(len(arguments), 1)])
		},
	}
	chosen := addChoiceFlag(command, "text", "json", "mermaid")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		return withBundles(arguments[1:], chosen, func(w *workspace, _ engine.Request, bundles []*bundle.Bundle, format string) error {
			file, _ := filepath.Abs(arguments[0]) // a name that is no path here is looked up as an id
			file, _ = filepath.Rel(w.root, resolved(file))
			trace, err := overview.NewTrace(bundles, arguments[0], filepath.ToSlash(file), w.sharedPath)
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
		})
	}
	return command
})
