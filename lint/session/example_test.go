package session_test

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/wisk-lint/wisk-lint/lint/session"
	"github.com/wisk-lint/wisk-lint/rules"
)

func Example() {
	dir, err := filepath.Abs("../../testdata/example")
	if err != nil {
		panic(err)
	}
	s, err := session.Open(session.Options{Dir: dir, Paths: []string{"knowledge"}, Rules: rules.All()})
	if err != nil {
		panic(err)
	}
	defer s.Close()

	// An editor's unsaved text is checked as if it were on disk.
	err = s.SetFile("knowledge/draft.md", "---\ntype: Note\n---\nSee [the plan](plan.md).\n")
	if err != nil {
		panic(err)
	}
	result, err := s.Check(context.Background(), session.Request{})
	if err != nil {
		panic(err)
	}
	for _, d := range result.Diagnostics {
		fmt.Printf("%s:%d: %s: %s\n", s.LocalPath(d.Path), d.Start.Line, d.Rule.ID, d.Message)
	}
	// Output: knowledge/draft.md:4: link/broken: the link to "plan.md" names nothing
}
