package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// version is kept in the source, because pre-commit and `go install` build without linker flags.
const version = "0.2.0"

func printVersion() { fmt.Println("wisk-lint", version) }

var _ = register(func() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  wisk-lint version",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { printVersion() },
	}
})
