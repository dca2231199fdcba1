//go:build unix

package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// runUnprivileged runs wisk-lint as a user to whom permissions apply, which they do not to root.
func runUnprivileged(d *linttest.Dir, arguments ...string) string {
	program := d.Join(".git/program")
	d.Must("cp", linttest.Binary(d), program)
	d.OK(os.Chmod(filepath.Dir(d.Path), 0o755))
	command := d.Command(program, arguments...)
	if os.Geteuid() == 0 {
		const nobody = 65534
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		d.Fatal(err)
	}
	return string(output) + command.ProcessState.String()
}

func TestAnUnreadableFolderIsAFinding(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "kb/index.md=v kb/tracked/a.md hidden/index.md=v")
	d.Commit()
	layOut(d, "kb/untracked/a.md kb/excluded/a.md volume/data=u").Write("kb/.okfignore", "excluded/\n")
	for _, dir := range []string{"kb/tracked", "kb/untracked", "kb/excluded", "hidden", "volume"} {
		d.OK(os.Chmod(d.Join(dir), 0))
		t.Cleanup(func() { d.OK(os.Chmod(d.Join(dir), 0o755)) })
	}
	output := runUnprivileged(d)
	for _, want := range []string{"kb/tracked:1:1: error", "kb/untracked:1:1: error", "hidden:1:1: error", "3 errors", "exit status 1"} {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}

func TestAFIFOIsNeverOpened(t *testing.T) {
	t.Parallel()
	d := layOut(linttest.NewRepository(t), "kb/index.md=v").Write(".git/info/keep", "")
	for _, path := range []string{".gitmodules", ".gitignore", ".git/info/exclude", "kb/.okfignore", "kb/a.md", baselineFile} {
		d.OK(syscall.Mkfifo(d.Join(path), 0o666))
	}
	d.Want("")
}
