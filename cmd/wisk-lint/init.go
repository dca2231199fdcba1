package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/host"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/setup"
)

var _ = register(func() *cobra.Command {
	answers := bufio.NewReader(os.Stdin)
	c := &setup.Init{
		Version: version,
		Env:     os.Environ(),
		Ask:     func(question string) string { return ask(answers, question) },
		Say:     say,
	}
	command := &cobra.Command{
		Use:   "init",
		Short: "Set up the pre-commit hook and a GitHub workflow",
		Long: `Add wisk-lint to the pre-commit config, write a workflow that runs it, and offer
a baseline. What is set up already is left as it is. Questions are asked only
on a terminal.`,
		Example: `  wisk-lint init
  wisk-lint init --repo OWNER/wisk-lint --baseline
  wisk-lint init --repo ../wisk-lint
  wisk-lint init --agent claude`,
		Args: cobra.NoArgs,
		RunE: inSession(c.Run),
	}
	flags := command.Flags()
	const repoUsage = "the `ADDRESS` of wisk-lint's own repository: a git URL, a folder, or OWNER/NAME on GitHub"
	flags.StringVar(&c.Address, "repo", "", repoUsage)
	flags.StringVar(&c.Revision, "rev", "", "the `TAG` or commit to take from it (default v"+version+")")
	flags.BoolVar(&c.Baseline, "baseline", false, "accept today's findings without asking")
	flags.StringSliceVar(&c.Agents, "agent", nil, "set up only the hooks of `HOST`: "+lint.Choices(host.Names()))
	return command
})

// ask returns "" at once if nobody is there to see the question and to answer it.
func ask(answers *bufio.Reader, question string) string {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) || !isTerminal(os.Stdout) {
		return ""
	}
	fmt.Fprint(os.Stderr, question, " ")
	answer, _ := answers.ReadString('\n') // the end of input is no answer
	return strings.TrimSpace(answer)
}

func say(format string, arguments ...any) {
	fmt.Println(report.LineStart(fmt.Sprintf(format, arguments...)))
}
