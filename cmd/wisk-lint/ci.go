package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/ci"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

var _ = register(func() *cobra.Command {
	check := &checkCommand{}
	command := &cobra.Command{
		Use:   "ci [PATH...]",
		Short: "Check the change that a job on GitHub or GitLab is about",
		Long: `Check what a pull or merge request, a push or a merge group causes, fetching its
base if the clone lacks it. Without a base, check everything and say why. On
GitHub, writes annotations, the job summary and the step's outputs.`,
		Example: `  wisk-lint ci
  wisk-lint ci --fail-on warning --format sarif=wisk-lint.sarif`,
		RunE: func(command *cobra.Command, paths []string) error {
			if ci.IsGitLab(os.Environ()) {
				return check.run(command.Context(), paths, session.GitLabPipeline{})
			}
			return runOnGitHub(command.Context(), check, paths)
		},
	}
	check.addFlags(command)
	return command
})

func runOnGitHub(ctx context.Context, check *checkCommand, paths []string) error {
	toStdout := func(format string) bool { return !strings.Contains(format, "=") || strings.HasSuffix(format, "=-") }
	// Outside a job, an annotation would only repeat the error that says so.
	isInJob := os.Getenv("GITHUB_EVENT_NAME") != "" || os.Getenv("GITHUB_OUTPUT") != ""
	if isInJob && !slices.ContainsFunc(check.formats, toStdout) {
		check.formats = append(check.formats, "github")
	}
	check.hasSummary = true
	result, err := check.checkAndReport(ctx, paths, session.GitHubEvent{})

	outputs, _ := parseOutputs(check.formats) // a bad one has been reported
	step := ci.Step{Env: os.Environ()}
	if result.session != nil {
		step.Root = result.session.Root()
	}
	if err == nil {
		err = step.AddSummary(func(to io.Writer, taken int) error { return writeSummary(to, step, result, taken) })
	}
	if err == nil {
		err = step.SetOutputs(stepOutputs(result, outputs))
	}
	if err != nil {
		return exitStatus(reportError(outputs, step.Root, err).ExitCode)
	}
	return exitStatus(result.ExitCode)
}

func writeSummary(to io.Writer, step ci.Step, result checked, taken int) error {
	options := &report.Options{Taken: taken}
	if s := result.session; s != nil {
		options.Path = s.SharedPath
		options.Link = func(path string) string {
			if !s.HasFile(path) {
				return "" // the change deleted it
			}
			return step.FileURL(result.Commit, s.SharedPath(path))
		}
	}
	return report.Markdown.Write(to, result.Result, options)
}

// stepOutputs has no counts and names no SARIF file if nothing was checked: they would look clean.
func stepOutputs(result checked, outputs []output) map[string]string {
	values := map[string]string{"exit-code": strconv.Itoa(result.ExitCode)}
	if result.Err != nil {
		return values
	}
	values["root"] = result.session.Root()
	values["uploadable"] = strconv.FormatBool(!result.IsElsewhere)
	for severity := lint.Note; severity <= lint.Error; severity++ {
		values[severity.String()+"s"] = strconv.Itoa(result.Count(severity))
	}
	for _, o := range outputs {
		if o.Name == "sarif" && o.file != "" {
			values["sarif-file"], _ = filepath.Abs(o.file) // the current folder was found for the session
		}
	}
	return values
}
