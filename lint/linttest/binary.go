// Package linttest drives the built wisk-lint binary and real git, for tests and benchmarks.
package linttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Update is set by -update: golden files are then written, not compared.
var Update = flag.Bool("update", false, "rewrite the golden files")

// Root returns the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

var scratch string

// Main is a TestMain for packages that use Binary or Build.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "wisk-lint-test"); err != nil {
		panic(err)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

var builds sync.Map

// Build compiles a main package of the project, once, and returns the program.
func Build(t testing.TB, dir string) string {
	t.Helper()
	build, _ := builds.LoadOrStore(dir, sync.OnceValues(func() (string, error) {
		if err := touchSources(); err != nil {
			return "", err
		}
		program := filepath.Join(scratch, filepath.Base(dir)+map[string]string{"windows": ".exe"}[runtime.GOOS])
		command := exec.Command("go", "build", fmt.Sprint("-race=", HasRaceDetector), "-o", program, "./"+dir)
		command.Dir = Root()
		if !HasRaceDetector { // which needs cgo
			command.Env = append(os.Environ(), "CGO_ENABLED=0")
		}
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
		return program, nil
	}))
	program, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// touchSources looks at every source file. The go command notes the files that a test looks at, and only that tells it
// that a cached result is void: the program is built by another process.
func touchSources() error {
	return filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
}

// Binary returns the wisk-lint program.
func Binary(t testing.TB) string { return Build(t, "cmd/wisk-lint") }

// Need returns an environment variable that points at something optional, and skips the test aloud without it.
func Need(t testing.TB, variable, what string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skipf("set %s to %s", variable, what)
	}
	return value
}

// NeedUnix skips a test aloud on Windows, and says why.
func NeedUnix(t testing.TB, why string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix: " + why)
	}
}

// Corpus returns the folder of real files that other people wrote.
func Corpus(t testing.TB) string {
	return Need(t, "WISK_LINT_CORPUS", "the folder of real sample files")
}

// Output is how a program ended.
type Output struct {
	Stdout, Stderr string
	Code           int
}

func (o Output) String() string { return fmt.Sprintf("exit %d\n%s%s", o.Code, o.Stdout, o.Stderr) }

// Has reports whether either stream holds a text.
func (o Output) Has(text string) bool { return strings.Contains(o.Stdout+o.Stderr, text) }

// Environment is the process's own, without anything that would change what git or wisk-lint does.
func Environment() []string {
	prefixes := []string{"GIT_", "GITHUB_", "PRE_COMMIT", "WISK_PATH", "NO_COLOR", "XDG_CONFIG_HOME"}
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(kept,
		"GORACE=atexit_sleep_ms=0", // or each run with the race detector would end by waiting a second
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+os.DevNull,
		"GIT_EDITOR=true",
		"SOURCE_DATE_EPOCH=2524608000",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GIT_CONFIG_COUNT=4",
		"GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always",
		"GIT_CONFIG_KEY_1=init.defaultBranch", "GIT_CONFIG_VALUE_1=main",
		"GIT_CONFIG_KEY_2=maintenance.auto", "GIT_CONFIG_VALUE_2=false",
		"GIT_CONFIG_KEY_3=gc.auto", "GIT_CONFIG_VALUE_3=0",
	)
}

// Command prepares a program to run in the folder.
func (d *Dir) Command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = d.Path, append(Environment(), d.Env...)
	return command
}

// Try runs a program in the folder, whatever its exit code.
func (d *Dir) Try(program string, arguments ...string) Output {
	d.Helper()
	var stdout, stderr bytes.Buffer
	command := d.Command(program, arguments...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		d.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Must runs a program that has to succeed, and returns its trimmed output.
func (d *Dir) Must(program string, arguments ...string) string {
	d.Helper()
	output := d.Try(program, arguments...)
	if output.Code != 0 {
		d.Fatalf("%s %s: %s", program, strings.Join(arguments, " "), output)
	}
	return strings.TrimSpace(output.Stdout)
}

// Run runs wisk-lint.
func (d *Dir) Run(arguments ...string) Output {
	d.Helper()
	output := d.Try(Binary(d), arguments...)
	if strings.Contains(output.Stderr, "goroutine ") {
		d.Fatalf("wisk-lint %s crashed: %s", strings.Join(arguments, " "), output)
	}
	return output
}

// Expect runs wisk-lint, and demands an exit code and some texts in its output.
func (d *Dir) Expect(code int, arguments string, texts ...string) Output {
	d.Helper()
	output := d.Run(strings.Fields(arguments)...)
	if output.Code != code || slices.ContainsFunc(texts, func(text string) bool { return !output.Has(text) }) {
		d.Fatalf("wisk-lint %s: want exit %d with %q, got %s", arguments, code, texts, output)
	}
	return output
}

// Place is a range in the JSON output.
type Place struct {
	Path, Message string
	Line, Column  int
	EndLine       int `json:"end_line"`
	EndColumn     int `json:"end_column"`
}

func (p Place) String() string {
	return fmt.Sprintf("%s:%d:%d-%d:%d", p.Path, p.Line, p.Column, p.EndLine, p.EndColumn)
}

// Finding is one in the JSON output.
type Finding struct {
	Place
	Rule, Severity, Help, Fingerprint string
	Related                           []Place
	Fixable, Approved                 bool
	NeedsApproval                     bool `json:"needs_approval"`
}

func (f Finding) String() string {
	text := fmt.Sprintf("%s: %s[%s]: %s\n  help: %s\n", f.Place, f.Severity, f.Rule, f.Message, f.Help)
	for _, related := range f.Related {
		text += fmt.Sprintf("  see %s: %s\n", related, related.Message)
	}
	return text
}

// Findings is the list in the JSON output.
type Findings []Finding

// Rules returns the findings' rules, sorted and joined by spaces.
func (fs Findings) Rules() string {
	var rules []string
	for _, f := range fs {
		rules = append(rules, f.Rule)
	}
	slices.Sort(rules)
	return strings.Join(rules, " ")
}

// Check runs wisk-lint, which has to be able to check, and returns its findings.
func (d *Dir) Check(arguments ...string) Findings {
	d.Helper()
	output := d.Run(append(slices.Clip(arguments), "--format", "json")...)
	var result struct{ Findings Findings }
	if err := json.Unmarshal([]byte(output.Stdout), &result); err != nil || output.Code > 1 {
		d.Fatalf("wisk-lint %s: %s", strings.Join(arguments, " "), output)
	}
	return result.Findings
}

// Want demands exactly the rules, given as Findings.Rules writes them.
func (d *Dir) Want(rules string, arguments ...string) Findings {
	d.Helper()
	findings := d.Check(arguments...)
	if findings.Rules() != rules {
		d.Fatalf("wisk-lint %s: want %q, got:\n%v", strings.Join(arguments, " "), rules, findings)
	}
	return findings
}

// Reference returns a file in the folder of other projects' specifications.
func Reference(t testing.TB, name string) string {
	return filepath.Join(Need(t, "WISK_LINT_REFERENCE", "the folder of other projects' specifications"), name)
}

// Tool returns a program that .ci/tools installs, such as "python/bin/okf-parser".
func Tool(t testing.TB, path string) string {
	return filepath.Join(Need(t, "WISK_LINT_TOOLS", "the folder that .ci/tools prints"), path)
}
