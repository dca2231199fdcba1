package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/ci"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// Init sets a repository up: the pre-commit hook, a workflow and a baseline. What is there already stays as it is.
type Init struct {
	// Address and Revision say where wisk-lint itself is taken from. Version is its own, for the default revision.
	Address, Revision, Version string
	// Baseline accepts today's findings without asking.
	Baseline bool
	// Agents, if set, name the hosts whose hooks are set up in place of all that.
	Agents []string
	// Env is where uv is looked for.
	Env source.Env
	// Ask returns the user's answer, or "" if there is nobody to ask. Say prints a line.
	Ask func(question string) string
	Say func(format string, arguments ...any)
}

// Run does it. A bad config or address is refused before the first file is written.
func (c *Init) Run(ctx context.Context, s *session.Session) error {
	branch, err := s.DefaultBranch("init")
	if err != nil {
		return err
	}
	if len(c.Agents) > 0 {
		return c.addAgentHooks(s)
	}
	hookFile := ".pre-commit-config.yaml"
	if other := ".pre-commit-config.yml"; !s.HasFile(hookFile) && s.HasFile(other) {
		hookFile = other
	}
	hookText, err := s.ReadFile(hookFile)
	if err != nil {
		return err
	}
	hooks, err := ParsePreCommit(hookFile, hookText)
	if err != nil {
		return err
	}
	address, revision, hasHook := hooks.Hook()
	keptWorkflow := existingWorkflow(s)
	var origin Origin
	if !hasHook || keptWorkflow == "" {
		origin, err = c.origin(address, revision)
		if err != nil {
			return err
		}
	}

	if hasHook {
		c.Say("Kept %s: it runs wisk-lint already.", s.LocalPath(hookFile))
	} else if err := c.addHook(s, hookFile, hookText, hooks, origin); err != nil {
		return err
	}
	if s.HasFile("prek.toml") {
		c.Say("prek reads prek.toml in place of that file: add the same entry there.")
	}
	if keptWorkflow != "" {
		c.Say("Kept %s.", keptWorkflow)
	} else if err := c.writeWorkflow(s, origin, branch); err != nil {
		return err
	}
	if err := c.offerBaseline(ctx, s); err != nil {
		return err
	}
	c.Say("Next: run `pre-commit install` (or `prek install`), and commit these files.")
	c.explainApproval()
	return nil
}

// explainApproval names the steps that no file of the repository can take.
func (c *Init) explainApproval() {
	c.Say("Then, on GitHub, since a pull request can edit the workflow that checks it:")
	c.Say("- Make the wisk-lint job a required check.")
	c.Say("- List .github/ in CODEOWNERS, and require a review from code owners.")
	c.Say("- Create the label %s. A maintainer adds it to approve a looser check.", ci.ApprovalLabel)
	c.Say("An agent that has the credentials of a listed approver is that approver: give agents their own account.")
}

func (c *Init) addHook(s *session.Session, path, oldText string, hooks *PreCommit, origin Origin) error {
	entry := c.entryFor(s, origin)
	merged, err := hooks.WithHook(entry)
	if err != nil {
		return err
	}
	if err := s.WriteFile(path, oldText, merged); err != nil {
		return err
	}
	c.Say("Added wisk-lint to %s.", s.LocalPath(path))
	if entry.Command != "" {
		c.Say("The hook runs the wisk-lint that pyproject.toml depends on, through uv.")
	} else if entry.ID == workflow.SystemHook {
		c.Say("The hook runs the wisk-lint that pyproject.toml depends on: commit with that environment activated.")
	}
	return nil
}

// entryFor chooses the hook. A project that depends on wisk-lint has a binary, and need not build another.
func (c *Init) entryFor(s *session.Session, origin Origin) Entry {
	program := programFor(s)
	if program == workflow.Program {
		return Entry{Origin: origin, ID: workflow.Program}
	}
	entry := Entry{Origin: origin, ID: workflow.SystemHook}
	if c.usesUV(s) {
		// uv's environment is not on the PATH when git runs the hook.
		entry.Command = program + " hook"
	}
	return entry
}

// usesUV goes by the project's lock file, or without one by whether uv is installed.
func (c *Init) usesUV(s *session.Session) bool {
	if s.HasFile("uv.lock") {
		return true
	}
	_, err := c.Env.LookPath("uv")
	return err == nil && !slices.ContainsFunc([]string{"poetry.lock", "pdm.lock", "Pipfile.lock"}, s.HasFile)
}

func (c *Init) writeWorkflow(s *session.Session, origin Origin, branch string) error {
	if err := s.WriteFile(WorkflowPath, "", Workflow(origin, branch)); err != nil {
		return err
	}
	c.Say("Wrote %s.", s.LocalPath(WorkflowPath))
	if !IsRevision(branch) {
		c.Say("The default branch is not known. If it is not main or master, name it under `push` in that file.")
	}
	if origin.Dir != "" {
		c.Say("The address is a folder of this machine: change it to one that the runner and other people can reach.")
	}
	return nil
}

// existingWorkflow names the file that stands in the way of a new workflow, and says why; "" if there is none.
func existingWorkflow(s *session.Session) string {
	files := s.Files()
	var paths []string
	for _, entry := range files.List(source.Parent(WorkflowPath)) {
		paths = append(paths, entry.Path)
	}
	if found := workflow.Find(files, paths); found != nil {
		kept := s.LocalPath(found[0].Path) + ": it runs wisk-lint already"
		if !slices.ContainsFunc(found, listensToLabels) {
			kept += "; for approval by a label, give its pull_request `types: [opened, synchronize, reopened, labeled]`"
		}
		return kept
	}
	if slices.Contains(paths, WorkflowPath) {
		return s.LocalPath(WorkflowPath) + ", though it does not seem to run wisk-lint; " +
			"to get one that does, rename it and run init again"
	}
	return ""
}

func listensToLabels(f *workflow.File) bool {
	return slices.Contains(workflow.Types(workflow.PullRequestTrigger(f.Root)), "labeled")
}

// origin decides where wisk-lint is taken from. address and revision are those of an existing hook, if there is one.
func (c *Init) origin(address, revision string) (Origin, error) {
	if c.Address != "" {
		address, revision = c.Address, ""
	}
	revision = cmp.Or(c.Revision, revision)
	if address == "" {
		address = c.Ask("Where is wisk-lint's own repository (a git URL, a folder, or OWNER/NAME on GitHub)?")
	}
	if address == "" {
		return Origin{}, errors.New("init needs the address of wisk-lint's own repository: " +
			"give --repo with a git URL, a folder, or OWNER/NAME on GitHub")
	}
	origin, err := ParseOrigin(address)
	if err != nil {
		return origin, err
	}
	origin.Revision = cmp.Or(revision, "v"+c.Version)
	if !IsRevision(origin.Revision) {
		return origin, fmt.Errorf("%s is not a tag or a commit", lint.Quote(revision))
	}
	if revision == "" && origin.Dir != "" {
		origin.Revision = cmp.Or(untaggedHead(origin), origin.Revision)
	}
	return origin, nil
}

// untaggedHead returns the commit of a local clone that lacks the release's tag, by which the hook could not be
// installed.
func untaggedHead(origin Origin) string {
	dir, err := filepath.EvalSymlinks(origin.Dir)
	if err != nil {
		return ""
	}
	clone, err := gitx.Open(dir, dir, nil)
	if err != nil {
		return ""
	}
	defer clone.Close()
	if _, err := clone.Resolve(origin.Revision); err == nil || clone.Root != dir {
		return ""
	}
	head, _ := clone.Head() // without one, the tag is the better guess
	return head.String()
}

func (c *Init) offerBaseline(ctx context.Context, s *session.Session) error {
	file := s.LocalPath(session.BaselineFile)
	if s.HasFile(session.BaselineFile) {
		c.Say("Kept %s.", file)
		return nil
	}
	result, err := s.Check(ctx, session.Request{})
	if errors.Is(err, session.ErrNothingToCheck) {
		c.Say("There is no knowledge here yet. If there is, list its folder under `bundles` in .wisk-lint.yaml.")
		return nil
	}
	if err != nil {
		return err
	}
	c.Say("%s", report.Summary(result))
	if result.Count(lint.Error)+result.Count(lint.Warning) == 0 {
		return nil
	}
	if slices.ContainsFunc(result.Diagnostics, func(d lint.Diagnostic) bool { return d.Fix != nil }) {
		c.Say("`wisk-lint --fix` fixes some of them; that is best done before a baseline.")
	}
	if !c.Baseline && !c.agrees("Accept them in a baseline, so that only new ones fail? [y/N]") {
		c.Say("`wisk-lint` lists them, and `wisk-lint baseline` accepts them, so that only new ones fail.")
		return nil
	}
	count, err := s.Accept(ctx)
	if err == nil {
		c.Say("Accepted %s in %s. Commit that file.", lint.Count(count, "finding"), file)
	}
	return err
}

func (c *Init) agrees(question string) bool {
	answer := strings.ToLower(c.Ask(question))
	return answer == "y" || answer == "yes"
}
