package runner

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// shell is how a script treats a command that fails.
type shell struct{ stopsOnError, hasPipefail bool }

// script reads the statements of one script in order.
type script struct {
	*side
	shell
	place lint.Place
	// limits are those that the statements so far put on a later check in this script; lasting, on one in any script.
	limits, lasting []limit
	// isElsewhere is true once the script has left the checkout.
	isElsewhere bool
	found       []check
}

// readScript returns the checks of a script, and the limits that it puts on those of later scripts.
func (s *side) readScript(text string, place lint.Place, sh shell) ([]check, []limit) {
	r := &script{side: s, shell: sh, place: place}
	statements := workflow.Statements(text)
	for i, statement := range statements {
		r.read(statement, statements[i+1:])
	}
	return r.found, r.lasting
}

func (r *script) read(statement *syntax.Stmt, rest []*syntax.Stmt) {
	printed := sync.OnceValue(func() string { return workflow.Print(statement) })
	for node := range syntax.Preorder(statement) {
		inner, isStatement := node.(*syntax.Stmt)
		if !isStatement {
			continue
		}
		r.noteEffects(inner, printed)
		words := workflow.Words(inner)
		arguments, runs := workflow.ArgumentsOfProgram(words)
		command := &workflow.Command{Arguments: arguments}
		const mostChecks = 100
		if !runs || !command.IsCheck() || len(r.found) == mostChecks {
			continue
		}
		c := newCheck(r.place, arguments)
		c.limits = slices.Concat(c.limits, r.limits, r.lasting, r.exitLimits(inner, statement, rest))
		if strings.Contains(words[0], "/") && r.files.Exists(source.Join(words[0])) {
			what := "runs the repository's own " + lint.Quote(words[0]) + " as wisk-lint"
			c.limits = append(c.limits, limit{what: what})
		}
		r.found = append(r.found, c)
	}
}

// exitLimits returns a limit unless the failure of a call is sure to fail the script.
func (r *script) exitLimits(call, statement *syntax.Stmt, rest []*syntax.Stmt) []limit {
	isLast := len(rest) == 0 || workflow.Words(call)[0] == "exec"
	if r.failsScript(call, statement, isLast) {
		return nil
	}
	// What follows may act on the exit code, so it has to stay as it is.
	detail := workflow.Print(&syntax.File{Stmts: append([]*syntax.Stmt{statement}, rest...)})
	pair, isPair := statement.Cmd.(*syntax.BinaryCmd)
	isDiscarded := isPair && pair.Op == syntax.OrStmt && slices.Contains([]string{"true", ":"}, workflow.Print(pair.Y))
	what := "lets the script pass though wisk-lint fails or does not run: " + lint.Quote(workflow.Print(statement))
	return []limit{{what: what, detail: detail, isTotal: isDiscarded}}
}

// failsScript reports whether a statement always runs a call, and ends the script with an error if that fails.
func (r *script) failsScript(call, statement *syntax.Stmt, isLast bool) bool {
	if statement.Negated || statement.Background {
		return false
	}
	if statement == call {
		return isLast || r.stopsOnError
	}
	pair, isPair := statement.Cmd.(*syntax.BinaryCmd)
	if !isPair {
		return false
	}
	inEither := func() bool { return r.failsScript(call, pair.X, isLast) || r.failsScript(call, pair.Y, isLast) }
	switch pair.Op {
	case syntax.AndStmt:
		return isLast && inEither() // `set -e` passes over a failure before &&
	case syntax.OrStmt:
		exits := slices.Contains([]string{"exit", "exit 1", "exit 2", "exit $?"}, workflow.Print(pair.Y))
		return exits && r.failsScript(call, pair.X, true)
	default:
		return r.hasPipefail && inEither()
	}
}

// noteEffects notes what a statement does to the checks after it. outer prints the top-level one that holds it.
func (r *script) noteEffects(statement *syntax.Stmt, outer func() string) {
	asLimit := func() limit {
		what := "runs " + lint.Quote(workflow.Print(statement)) + " before wisk-lint"
		return limit{what: what, detail: outer(), place: r.place}
	}
	words := workflow.Words(statement)
	if r.tampers(statement, words) {
		r.lasting = append(r.lasting, asLimit())
	}
	if redefines(statement) {
		r.limits = append(r.limits, asLimit())
	}
	if len(words) == 0 {
		return
	}
	switch words[0] {
	case "set":
		if r.setOptions(words[1:]) {
			r.limits = append(r.limits, asLimit())
		}
	case "cd", "pushd":
		folder := words[len(words)-1]
		if source.Join(folder) != "" && !strings.Contains(strings.ToUpper(folder), "GITHUB_WORKSPACE") {
			r.isElsewhere = workflow.IsComputed(folder) || strings.HasPrefix(folder, "/")
			r.limits = append(r.limits, asLimit())
		}
	case "exit", "return":
		if len(words) == 1 || words[1] == "0" || workflow.IsComputed(words[1]) {
			r.limits = append(r.limits, asLimit())
		}
	case "trap", "alias", "eval", "exec":
		if _, runs := workflow.ArgumentsOfProgram(words); !runs {
			r.limits = append(r.limits, asLimit())
		}
	}
}

// setOptions follows the arguments of `set`, and reports whether they turn off the stop on an error.
func (r *script) setOptions(arguments []string) (loosens bool) {
	isOn := false
	for _, argument := range arguments {
		isLetters := strings.HasPrefix(argument, "-") || strings.HasPrefix(argument, "+")
		if isLetters {
			isOn = argument[0] == '-'
		}
		switch {
		case argument == "pipefail":
			r.hasPipefail = isOn
		case argument == "noexec" || isLetters && strings.Contains(argument, "n"):
			loosens = loosens || isOn
		case argument == "errexit" || isLetters && strings.Contains(argument, "e"):
			r.stopsOnError = isOn
			loosens = loosens || !isOn
		}
	}
	return loosens
}

// redefines reports whether a statement sets a variable that steers wisk-lint, or puts a function in its place.
func redefines(statement *syntax.Stmt) bool {
	var assignments []*syntax.Assign
	switch command := statement.Cmd.(type) {
	case *syntax.FuncDecl:
		return command.Name != nil && command.Name.Value == workflow.Program
	case *syntax.CallExpr:
		assignments = command.Assigns
		if words := workflow.Words(statement); len(words) > 0 && words[0] == "unset" {
			return slices.ContainsFunc(words, steersCheck)
		}
	case *syntax.DeclClause:
		assignments = command.Args
	}
	steers := func(a *syntax.Assign) bool { return a.Name != nil && steersCheck(a.Name.Value) }
	return slices.ContainsFunc(assignments, steers)
}

// tampers reports whether a statement plainly rewrites the checkout, the settings or the event.
// Any program could, but ordinary setup steps must stay free.
func (r *script) tampers(statement *syntax.Stmt, words []string) bool {
	for _, redirect := range statement.Redirs {
		if redirect.Op != syntax.RdrOut && redirect.Op != syntax.AppOut {
			continue
		}
		file := strings.Trim(workflow.Print(redirect.Word), `"'`)
		setsVariable := func(word string) bool {
			name, _, _ := strings.Cut(word, "=")
			return steersCheck(name)
		}
		if r.isInput(file) || strings.Contains(file, "GITHUB_ENV") && slices.ContainsFunc(words, setsVariable) {
			return true
		}
	}
	if len(words) < 2 {
		return false
	}
	if arguments, runs := workflow.ArgumentsOfProgram(words); runs {
		writing := []string{"baseline", "allow", "--fix"}
		writes := func(argument string) bool { return slices.Contains(writing, argument) }
		return slices.ContainsFunc(arguments, writes)
	}
	switch words[0] {
	case "git":
		rewriting := []string{
			"checkout", "switch", "reset", "restore", "revert", "stash", "rm", "replace", "update-ref",
		}
		isRewriting := func(word string) bool { return slices.Contains(rewriting, word) }
		hasOptions := words[1] == "-c" || slices.Equal(words[1:min(len(words), 3)], []string{"-C", "."})
		return !r.isElsewhere && (isRewriting(words[1]) || hasOptions && slices.ContainsFunc(words, isRewriting))
	case "find":
		return slices.Contains(words, "-delete") && r.isInput(words[1])
	case "rm", "mv", "tee", "truncate":
		return slices.ContainsFunc(words[1:], r.isInput)
	case "cp", "ln":
		return r.isInput(words[len(words)-1])
	case "sed":
		return strings.HasPrefix(words[1], "-i") && slices.ContainsFunc(words[1:], r.isInput)
	}
	return false
}

// isInput reports whether a word names a file that decides the result of a check.
func (r *script) isInput(word string) bool {
	if strings.Contains(strings.ToUpper(word), "GITHUB_EVENT_PATH") {
		return true
	}
	path := source.Join(word)
	isInBundle := func(root string) bool { return root != "" && source.Within(path, root) }
	isSettings := strings.HasPrefix(path, ".wisk-lint") || source.Within(path, ".git")
	return !r.isElsewhere && (isSettings || slices.ContainsFunc(r.wiskRoots, isInBundle))
}
