package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/engine"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/setup"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

var _ = register(func() *cobra.Command {
	c := &initCommand{answers: bufio.NewReader(os.Stdin)}
	command := &cobra.Command{
		Use:   "init",
		Short: "Set up the pre-commit hook and a GitHub workflow",
		Long: `Add wisk-lint to the pre-commit config, write a workflow that runs it, and offer
a baseline. What is set up already is left as it is. Questions are asked only
on a terminal.`,
		Example: `  wisk-lint init
  wisk-lint init --repo OWNER/wisk-lint --baseline
  wisk-lint init --repo ../wisk-lint`,
		Args: cobra.NoArgs,
		RunE: inWorkspace(c.run),
	}
	command.Flags().StringVar(&c.address, "repo", "", "the `ADDRESS` of wisk-lint's own repository: a git URL, a folder, or OWNER/NAME on GitHub")
	command.Flags().StringVar(&c.revision, "rev", "", "the `TAG` or commit to take from it (default v"+version+")")
	command.Flags().BoolVar(&c.baseline, "baseline", false, "accept today's findings without asking")
	return command
})

type initCommand struct {
	address, revision string
	baseline          bool
	answers           *bufio.Reader
}

// ask returns "" at once if nobody is there to see the question and to answer it.
func (c *initCommand) ask(question string) string {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) || !isTerminal(os.Stdout) {
		return ""
	}
	fmt.Fprint(os.Stderr, question, " ")
	answer, _ := c.answers.ReadString('\n') // the end of input is no answer
	return strings.TrimSpace(answer)
}

func say(format string, arguments ...any) {
	fmt.Println(report.LineStart(fmt.Sprintf(format, arguments...)))
}

func (c *initCommand) run(w *workspace) error {
	repository, err := w.git("init")
	if err != nil {
		return err
	}
	// A bad config or address is refused before the first file is written.
	hookFile := ".pre-commit-config.yaml"
	if other := ".pre-commit-config.yml"; !isFile(w.disk().OSPath(hookFile)) && isFile(w.disk().OSPath(other)) {
		hookFile = other
	}
	hookText, err := os.ReadFile(w.disk().OSPath(hookFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	hooks, err := setup.ParsePreCommit(hookFile, string(hookText))
	if err != nil {
		return err
	}
	address, revision, hasHook := hooks.Hook()
	keptWorkflow := existingWorkflow(w)
	var origin setup.Origin
	if !hasHook || keptWorkflow == "" {
		if c.address != "" {
			address, revision = c.address, ""
		}
		if origin, err = c.origin(address, cmp.Or(c.revision, revision)); err != nil {
			return err
		}
	}

	if hasHook {
		say("Kept %s: it runs wisk-lint already.", w.localPath(hookFile))
	} else if merged, err := hooks.WithHook(origin); err != nil {
		return err
	} else if err := w.writeFile(hookFile, string(hookText), merged); err != nil {
		return err
	} else {
		say("Added wisk-lint to %s.", w.localPath(hookFile))
	}
	if isFile(w.disk().OSPath("prek.toml")) {
		say("prek reads prek.toml in place of that file: add the same entry there.")
	}
	if keptWorkflow != "" {
		say("Kept %s.", keptWorkflow)
	} else if err := writeWorkflow(w, origin, repository.DefaultBranchName()); err != nil {
		return err
	}
	if err := c.offerBaseline(w); err != nil {
		return err
	}
	say("Next: run `pre-commit install` (or `prek install`), and commit these files.")
	return nil
}

func writeWorkflow(w *workspace, origin setup.Origin, branch string) error {
	if err := w.writeFile(setup.WorkflowPath, "", setup.Workflow(origin, branch)); err != nil {
		return err
	}
	say("Wrote %s.", w.localPath(setup.WorkflowPath))
	if origin.Dir != "" {
		say("The address is a folder of this machine: change it to one that the runner and other people can reach.")
	}
	return nil
}

// existingWorkflow names the file that stands in the way of a new workflow, and says why; "" if there is none.
func existingWorkflow(w *workspace) string {
	files := source.New(w.disk(), "")
	var paths []string
	for _, entry := range files.List(source.Parent(setup.WorkflowPath)) {
		paths = append(paths, entry.Path)
	}
	if found := workflow.Find(files, paths); found != nil {
		return w.localPath(found[0].Path) + ": it runs wisk-lint already"
	}
	if slices.Contains(paths, setup.WorkflowPath) {
		return w.localPath(setup.WorkflowPath) + ", though it does not seem to run wisk-lint; to get one that does, rename it and run init again"
	}
	return ""
}

func (c *initCommand) origin(address, revision string) (setup.Origin, error) {
	if address == "" {
		address = c.ask("Where is wisk-lint's own repository (a git URL, a folder, or OWNER/NAME on GitHub)?")
	}
	if address == "" {
		return setup.Origin{}, errors.New("init needs the address of wisk-lint's own repository: give --repo with a git URL, a folder, or OWNER/NAME on GitHub")
	}
	origin, err := setup.ParseOrigin(address)
	if err != nil {
		return origin, err
	}
	if origin.Revision = cmp.Or(revision, "v"+version); !setup.IsRevision(origin.Revision) {
		return origin, fmt.Errorf("%s is not a tag or a commit", lint.Quote(revision))
	}
	if revision == "" && origin.Dir != "" {
		origin.Revision = cmp.Or(untaggedHead(origin), origin.Revision)
	}
	return origin, nil
}

// untaggedHead returns the commit of a local clone that lacks the release's tag, since the hook could not be installed by that.
func untaggedHead(origin setup.Origin) string {
	clone, err := gitx.Open(origin.Dir)
	if err != nil {
		return ""
	}
	defer clone.Close()
	if _, err := clone.Resolve(origin.Revision); err == nil || clone.Root != resolved(origin.Dir) {
		return ""
	}
	head, _ := clone.Head() // without one, the tag is the better guess
	return head.String()
}

func (c *initCommand) offerBaseline(w *workspace) error {
	if isFile(w.disk().OSPath(baseline.FileName)) {
		say("Kept %s.", w.localPath(baseline.FileName))
		return nil
	}
	request, err := w.worktreeRequest()
	if err != nil {
		return err
	}
	outcome, err := engine.Run(request)
	if errors.Is(err, engine.ErrNothingToCheck) {
		say("There is no knowledge here yet. If there is, list its folder under `bundles` in .wisk-lint.yaml.")
		return nil
	} else if err != nil {
		return err
	}
	say("%s", report.Summary(&outcome.Result))
	if outcome.Count(lint.Error)+outcome.Count(lint.Warning) == 0 {
		return nil
	}
	if slices.ContainsFunc(outcome.Diagnostics, func(d lint.Diagnostic) bool { return d.Fix != nil }) {
		say("`wisk-lint --fix` mends some of them; that is best done before a baseline.")
	}
	if c.baseline || slices.Contains([]string{"y", "yes"}, strings.ToLower(c.ask("Accept them in a baseline, so that only new ones fail? [y/N]"))) {
		return writeBaseline(w, false)
	}
	say("`wisk-lint` lists them, and `wisk-lint baseline` accepts them, so that only new ones fail.")
	return nil
}
