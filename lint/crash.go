package lint

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// Crash is the error for a rule that panicked.
type Crash struct {
	Rule, Path string
	Cause      any
}

func (c *Crash) Error() string {
	return fmt.Sprintf("the rule %s crashed on %s: %v; this is a fault of wisk-lint, so please report it",
		c.Rule, c.Path, c.Cause)
}

// Blame names the file that a rule is looking at, in case it panics. Call it as `defer lint.Blame(path)`.
func Blame(path string) {
	if cause := recover(); cause != nil {
		panic(blamed(cause, path))
	}
}

// Run calls a check of the pass's rule, and turns a panic into a Crash. That names where, unless Blame named a file.
func (p *Pass) Run(where string, check func()) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		crash := *blamed(cause, where) // a copy, since rules that share some work get the same panic
		crash.Rule = p.Rule.ID
		err = &crash
	}()
	check()
	return nil
}

// Visit calls a check for each of some records or runs in turn. If that panics, the Crash names the file.
func Visit[T interface{ File() string }](items []T, check func(T)) {
	at := 0
	defer func() {
		if cause := recover(); cause != nil {
			panic(blamed(cause, items[at].File()))
		}
	}()
	for ; at < len(items); at++ {
		check(items[at])
	}
}

// VisitAll is Visit on all cores, for a check that is costly.
func VisitAll[T interface{ File() string }](items []T, check func(T)) {
	parallel.Each(len(items), func(i int) {
		defer Blame(items[i].File())
		check(items[i])
	})
}

// blamed keeps the file that an inner loop has named.
func blamed(cause any, path string) *Crash {
	if crash, isBlamed := cause.(*Crash); isBlamed {
		return crash
	}
	return &Crash{Path: path, Cause: cause}
}
