package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/github"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(func() *cobra.Command {
	ci := &ciCommand{}
	command := &cobra.Command{
		Use:   "ci [PATH...]",
		Short: "Check the change that a GitHub Actions event names",
		Long: `Check what a pull request, a push or a merge group causes, fetching its base if
the clone lacks it. Without a base, check everything and say why. Writes
annotations, the job summary and the step's outputs.`,
		Example: `  wisk-lint ci
  wisk-lint ci --fail-on warning --format sarif=wisk-lint.sarif`,
		RunE: func(_ *cobra.Command, paths []string) error { return ci.run(paths) },
	}
	ci.check.addFlags(command)
	return command
})

type ciCommand struct {
	check checkCommand
	// workspace and commit are what was checked, once that is known.
	workspace *workspace
	commit    string
}

func (c *ciCommand) run(paths []string) error {
	toStdout := func(format string) bool { return !strings.Contains(format, "=") || strings.HasSuffix(format, "=-") }
	if !slices.ContainsFunc(c.check.formats, toStdout) {
		c.check.formats = append(c.check.formats, "github")
	}
	// This has the check gather what the summary needs. The summary itself is appended below, with links.
	c.check.formats = append(c.check.formats, report.Markdown.Name+"="+os.DevNull)
	result, err := c.check.checkAndReport(paths, c.sides)
	root := rootOf(c.workspace)
	if err == nil {
		err = github.AddSummary(root, func(to io.Writer, taken int) error {
			return report.Markdown.Write(to, result, &report.Options{Path: c.workspace.sharedPath, Link: c.link, Taken: taken})
		})
	}
	if err == nil {
		err = github.SetOutputs(root, c.outputs(result))
	}
	if err != nil {
		files, _ := parseOutputs(c.check.formats) // a bad one has been reported
		result = reportError(files, root, err)
	}
	return exitStatus(result.ExitCode)
}

func (c *ciCommand) sides(w *workspace) (*source.Sides, error) {
	scope, err := github.FindScope(w.repository)
	if err != nil {
		return nil, err
	}
	c.workspace, c.commit = w, cmp.Or(scope.Head.String(), os.Getenv("GITHUB_SHA"))
	if scope.WhyAll != "" {
		c.check.all = true
		c.check.notices = append(c.check.notices, "checked the whole bundle, because "+scope.WhyAll)
	}
	if scope.Sides == nil {
		return w.worktree()
	}
	return scope.Sides, nil
}

// link leaves out a file that the change deleted.
func (c *ciCommand) link(path string) string {
	if !isFile(c.workspace.disk().OSPath(path)) {
		return ""
	}
	return github.FileURL(c.commit, c.workspace.sharedPath(path))
}

// outputs has no counts and names no SARIF file if nothing was checked: they would look clean.
func (c *ciCommand) outputs(result *lint.Result) map[string]string {
	outputs := map[string]string{"exit-code": strconv.Itoa(result.ExitCode)}
	if result.Err != nil {
		return outputs
	}
	outputs["root"] = c.workspace.root
	for severity := lint.Note; severity <= lint.Error; severity++ {
		outputs[severity.String()+"s"] = strconv.Itoa(result.Count(severity))
	}
	files, _ := parseOutputs(c.check.formats) // the check has accepted them
	for _, o := range files {
		if o.Name == "sarif" && o.file != "" {
			outputs["sarif-file"], _ = filepath.Abs(o.file) // the current folder was found for the workspace
		}
	}
	return outputs
}
