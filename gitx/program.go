package gitx

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

var errNoGit = errors.New("needs the git program, which is not on PATH; install git")

// program reads a repository through the git program.
type program struct {
	repository *Repository
	// neededFor completes "this repository ...", if go-git cannot read it.
	neededFor string

	mu      sync.Mutex
	batch   *exec.Cmd
	queries io.WriteCloser
	answers *bufio.Reader
}

func (p *program) command(arguments ...string) (*exec.Cmd, error) {
	path, err := p.repository.env.LookPath("git")
	if err != nil && p.neededFor != "" {
		return nil, fmt.Errorf("this repository %s, and reading it %w", p.neededFor, errNoGit)
	} else if err != nil {
		return nil, fmt.Errorf("this %w", errNoGit)
	}
	// No hook, monitor or maintenance task of the checked repository may run.
	safe := []string{
		"--git-dir=" + p.repository.GitDir, "--no-replace-objects",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "maintenance.auto=false", "-c", "gc.auto=0",
		"-c", "protocol.version=2", // before git 2.26, the default cannot ask for a commit by its id
	}
	command := exec.Command(path, append(safe, arguments...)...)
	command.Dir = p.repository.Root
	command.Env = append(slices.Clip(p.repository.env), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return command, nil
}

func (p *program) run(arguments ...string) (string, error) {
	command, err := p.command(arguments...)
	if err != nil {
		return "", err
	}
	return outputOf(command, arguments[0])
}

func outputOf(command *exec.Cmd, name string) (string, error) {
	output, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git %s: %s", name, complaintIn(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(output)), err
}

// complaintIn returns what git printed, on one line. Its warning that a clone has no refs is never the cause.
func complaintIn(stderr string) string {
	var words []string
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "warning: ignoring --negotiation") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}

// resolve must not be given a name that starts with "-". Older versions of git cannot be told that it is no flag.
func (p *program) resolve(revision string) (ID, error) {
	output, err := p.run("rev-parse", "--verify", "--quiet", revision)
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if id, valid := p.repository.parseID(output); valid {
		return id, nil
	}
	return "", nil
}

func (p *program) ref(name string) (ID, error) {
	// This also lists the refs below that name.
	listing, err := p.run("for-each-ref", "--format=%(objectname) %(refname)", name)
	for line := range strings.SplitSeq(listing, "\n") {
		if written, isIt := strings.CutSuffix(line, " "+name); isIt {
			id, _ := p.repository.parseID(written)
			return id, nil
		}
	}
	return "", err
}

func (p *program) object(id ID, limit int64) (kind, content string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.startBatch(); err != nil {
		return "", "", err
	}
	fmt.Fprintln(p.queries, id)
	header, err := p.answers.ReadString('\n')
	if err != nil {
		p.stopBatch()
		return "", "", errors.New("git cannot read it")
	}
	var name string
	var size int64
	if _, err := fmt.Sscan(header, &name, &kind, &size); err != nil {
		return "", "", ErrMissingObject
	}
	if size > limit {
		p.stopBatch()
		return "", "", source.ErrTooLarge
	}
	if content, err = readString(p.answers, size+1); err != nil {
		p.stopBatch()
		return "", "", err
	}
	return kind, content[:size], nil
}

func (p *program) startBatch() error {
	if p.batch != nil {
		return nil
	}
	batch, err := p.command("cat-file", "--batch")
	if err != nil {
		return err
	}
	if p.queries, err = batch.StdinPipe(); err != nil {
		return err
	}
	answers, err := batch.StdoutPipe()
	if err != nil {
		return err
	}
	if err := batch.Start(); err != nil {
		return err
	}
	p.batch, p.answers = batch, bufio.NewReader(answers)
	return nil
}

func (p *program) stopBatch() {
	if p.batch != nil {
		_, _ = p.batch.Process.Kill(), p.batch.Wait() // it holds no lock, and has nothing to finish
		p.batch = nil
	}
}

// findPacks has the next read start git anew.
func (p *program) findPacks() { p.close() }

func (p *program) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopBatch()
}
