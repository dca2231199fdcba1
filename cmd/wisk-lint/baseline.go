package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/safefile"
)

var _ = register(func() *cobra.Command {
	var prune bool
	command := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Accept today's findings, so that only new ones are reported",
		Example: `  wisk-lint baseline           write ` + baseline.FileName + `
  wisk-lint baseline --prune   drop the entries that are no longer needed`,
		RunE: inWorkspace(func(w *workspace) error { return writeBaseline(w, prune) }),
	}
	command.Flags().BoolVar(&prune, "prune", false, "only drop entries; accept nothing new")
	return command
})

// inWorkspace adapts a command whose arguments are paths.
func inWorkspace(run func(*workspace) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, paths []string) error {
		w, err := openWorkspace(paths)
		if err != nil {
			return err
		}
		defer w.close()
		return run(w)
	}
}

// worktreeRequest is the request for a whole check of the files on disk.
func (w *workspace) worktreeRequest() (engine.Request, error) {
	sides, err := w.worktree()
	if err != nil {
		return engine.Request{}, err
	}
	return w.request(sides)
}

func writeBaseline(w *workspace, prune bool) error {
	accepted, err := w.updateBaseline()
	if err != nil {
		return err
	}
	defer accepted.unlock()
	request, err := w.worktreeRequest()
	if err != nil {
		return err
	}
	request.WithoutBaseline = !prune
	outcome, err := engine.Run(request)
	if err != nil {
		return err
	}
	summary := "Accepted " + lint.Count(len(outcome.Findings), "finding") + " in"
	if prune {
		accepted.Drop(outcome.Unneeded)
		summary = "Dropped " + lint.Count(len(outcome.Unneeded), "finding") + " from"
	} else {
		accepted.Accept(outcome.Findings, request.Sides.New, outcome.Covers)
	}
	if err := accepted.save(); err != nil {
		return err
	}
	fmt.Printf("%s %s. Commit that file.\n", summary, report.Printable(w.localPath(baseline.FileName)))
	return nil
}

// writeFile replaces a file of the workspace, if it still holds oldText. That of a new file is "".
func (w *workspace) writeFile(path, oldText, newText string) error {
	options := safefile.Options{Root: w.root, Expect: &oldText, MakeFolders: true}
	return safefile.Write(w.disk().OSPath(path), []byte(newText), options)
}

var _ = register(func() *cobra.Command {
	var m mode
	var reason string
	command := &cobra.Command{
		Use:   "allow --reason TEXT (--staged | --base REV) [PATH...]",
		Short: "Let a deliberate revert, pruning or correction of history through",
		Long: `Record the change's history/ findings in ` + baseline.FileName + `, each bound to its
record's old and new content. Exactly those become warnings that show the reason.`,
		Example: `  wisk-lint allow --staged --reason "prune the runs of 2025"
  wisk-lint allow --base origin/main --reason "revert the pull request"`,
		RunE: inWorkspace(func(w *workspace) error { return allow(w, &m, strings.TrimSpace(reason)) }),
	}
	m.addFlags(command.Flags())
	command.Flags().StringVar(&reason, "reason", "", "`TEXT` that tells a reviewer why")
	return command
})

func allow(w *workspace, m *mode, reason string) error {
	if reason == "" {
		return errors.New("allow needs a --reason, which reviewers will see")
	}
	if !m.staged && !m.base.given && !m.commit.given {
		return errors.New("allow needs the change: give --staged or --base")
	}
	sides, err := m.sides(w)
	if err != nil {
		return err
	}
	request, err := w.request(sides)
	if err != nil {
		return err
	}
	request.All = true // so that what an earlier commit of the branch did is covered too
	outcome, err := engine.Run(request)
	if err != nil {
		return err
	}
	accepted, err := w.updateBaseline()
	if err != nil {
		return err
	}
	defer accepted.unlock()
	findings := slices.DeleteFunc(outcome.Findings, func(f lint.Finding) bool { return f.Transition == nil })
	if len(findings) == 0 {
		fmt.Println("Nothing to allow: the change has no history/ finding.")
		return nil
	}
	for i := range findings {
		accepted.Allowed = append(accepted.Allowed, baseline.AllowanceFor(&findings[i], reason))
		fmt.Println(report.LineStart(w.localPath(findings[i].Path) + ": " + findings[i].Rule.ID + ": " + findings[i].Message))
	}
	if err := accepted.save(); err != nil {
		return err
	}
	fmt.Printf("Allowed %s. Run `git add %s`, so that it is part of the change.\n", lint.Count(len(findings), "finding"), report.Printable(w.localPath(baseline.FileName)))
	return nil
}
