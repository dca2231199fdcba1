package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/rules"
)

// addChoiceFlag adds --format, whose default is the first of the names. The result returns the name that was given.
func addChoiceFlag(command *cobra.Command, names ...string) func() (string, error) {
	format := command.Flags().String("format", names[0], "write `NAME`: "+lint.Choices(names))
	completions := cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", completions) // the flag is defined above
	return func() (string, error) {
		if !slices.Contains(names, *format) {
			return "", errors.New("--format: " + lint.Unknown("format", *format, names))
		}
		return *format, nil
	}
}

// oneArgument is cobra.ExactArgs(1) with a message that says what is wanted.
func oneArgument(command *cobra.Command, arguments []string) error {
	if len(arguments) != 1 {
		return fmt.Errorf("usage: wisk-lint %s; see `%s --help`", command.Use, command.CommandPath())
	}
	return nil
}

func completeWith(names func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return names(), cobra.ShellCompDirectiveNoFileComp
	}
}

var _ = register(func() *cobra.Command {
	command := &cobra.Command{
		Use:     "rules",
		Short:   "List the rules",
		Example: "  wisk-lint rules\n  wisk-lint rules --format json",
		Args:    cobra.NoArgs,
	}
	chosen := addChoiceFlag(command, "text", "json", "markdown")
	command.RunE = func(*cobra.Command, []string) error {
		format, err := chosen()
		switch format {
		case "json":
			err = report.WriteJSON(os.Stdout, ruleRows())
		case "markdown":
			_, err = fmt.Print(rules.Manual())
		case "text":
			_, err = fmt.Print(ruleTable())
		}
		return err
	}
	return command
})

type ruleRow struct {
	ID       string `json:"id"`
	Severity string `json:"severity"`
	Fixable  bool   `json:"fixable"`
	Summary  string `json:"summary"`
}

func ruleRows() []ruleRow {
	var rows []ruleRow
	for _, rule := range rules.All() {
		rows = append(rows, ruleRow{rule.ID, rule.Severity.String(), rule.Fix != "", rule.Summary})
	}
	return rows
}

func ruleTable() string {
	var table strings.Builder
	for _, row := range ruleRows() {
		fix := ""
		if row.Fixable {
			fix = "fix"
		}
		fmt.Fprintf(&table, "%-27s %-8s %-4s %s\n", row.ID, row.Severity, fix, row.Summary)
	}
	return table.String()
}

func ruleIDs() []string { return rules.All().IDs() }

var _ = register(func() *cobra.Command {
	return &cobra.Command{
		Use:               "explain RULE",
		Short:             "Show a rule's reason, with a wrong and a right example",
		Example:           "  wisk-lint explain goal/not-handed-off",
		Args:              oneArgument,
		ValidArgsFunction: completeWith(ruleIDs),
		RunE: func(_ *cobra.Command, arguments []string) error {
			rule := rules.All().Find(arguments[0])
			if rule == nil {
				return errors.New(lint.Unknown("rule", arguments[0], ruleIDs()))
			}
			_, err := fmt.Printf("# %s\n\n%s", rule.ID, rules.Explain(rule))
			return err
		},
	}
})

func schemaNames() []string { return append([]string{"result", "config"}, assets.TypeNames()...) }

var _ = register(func() *cobra.Command {
	return &cobra.Command{
		Use:               "schema NAME",
		Short:             "Print a JSON Schema: result, config, or that of a Wisk type",
		Example:           "  wisk-lint schema config > wisk-lint.schema.json\n  wisk-lint schema Handoff",
		Args:              oneArgument,
		ValidArgsFunction: completeWith(schemaNames),
		RunE: func(_ *cobra.Command, arguments []string) (err error) {
			switch name := arguments[0]; {
			case assets.Type(name) != nil:
				_, err = os.Stdout.Write(assets.TypeSchema(name))
			case slices.Contains(schemaNames(), name):
				_, err = os.Stdout.Write(assets.File(name + ".schema.json"))
			default:
				err = errors.New(lint.Unknown("schema", name, schemaNames()))
			}
			return err
		},
	}
})
