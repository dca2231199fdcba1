package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/rules"
)

// openSession opens the current folder with the process's environment and every rule.
func openSession(paths []string) (*session.Session, error) {
	current, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	options := session.Options{Dir: current, Env: os.Environ(), Paths: paths, Rules: rules.All(), IsBrief: true}
	return session.Open(options)
}

// inSession adapts a command whose arguments are paths.
func inSession(run func(context.Context, *session.Session) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, paths []string) error {
		s, err := openSession(paths)
		if err != nil {
			return err
		}
		defer s.Close()
		return run(command.Context(), s)
	}
}
