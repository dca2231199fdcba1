//go:build unix

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

const leftover = ".wisk-lint-0123456789abcdef01234567.tmp"

func temporaryFiles(d *linttest.Dir, folder string) []string {
	paths, err := filepath.Glob(d.Join(folder + "/.wisk-lint-*.tmp"))
	d.OK(err)
	return paths
}

func startRun(d *linttest.Dir, arguments ...string) *exec.Cmd {
	command := d.Command(linttest.Binary(d), arguments...)
	d.OK(command.Start())
	return command
}

// catchWriting starts --fix on large files, and returns it stopped while it has temporary files in kb/.
func catchWriting(d *linttest.Dir, files int) *exec.Cmd {
	d.Helper()
	for range 50 {
		for i := range files {
			d.Write(fmt.Sprintf("kb/%d.md", i), misfenced+strings.Repeat("Some text.\n", 20_000))
		}
		command := startRun(d, "--fix")
		pid := command.Process.Pid
		var status syscall.WaitStatus
		for ended := 0; ended == 0; {
			if len(temporaryFiles(d, "kb")) == 0 {
				ended, _ = syscall.Wait4(pid, &status, syscall.WNOHANG, nil)
				continue
			}
			d.OK(command.Process.Signal(syscall.SIGSTOP))
			_, _ = syscall.Wait4(pid, &status, syscall.WUNTRACED, nil)
			if !status.Stopped() {
				break
			}
			if len(temporaryFiles(d, "kb")) > 0 {
				d.Cleanup(func() { _ = command.Process.Kill() })
				return command
			}
			d.OK(command.Process.Signal(syscall.SIGCONT))
		}
	}
	d.Fatal("--fix was never seen with a temporary file")
	return nil
}

func TestNoCommandWritesThroughASymlinkOfTheRepository(t *testing.T) {
	t.Parallel()
	d := smallBundle(t).Write("kb/a.md", "")
	outside := linttest.NewDir(t).Write("precious", "mine")
	for _, name := range []string{"out", baselineFile} {
		d.OK(os.Symlink(outside.Join("precious"), d.Join(name)))
	}
	d.OK(os.Symlink(outside.Path, d.Join("reports")))
	d.OK(os.Symlink(outside.Path, d.Join(".github")))
	d.OK(os.Symlink(outside.Join("new"), d.Join("dangling")))
	d.OK(os.Symlink(d.Join("out"), outside.Join("detour")))
	d.Commit()

	for _, path := range []string{"out", "reports/precious", "dangling", "kb/../out", outside.Join("detour")} {
		for _, format := range []string{"sarif", "json"} {
			flag := "--format " + format + "=" + path
			d.Expect(2, flag, "symlink")
			d.Expect(2, flag+" --base nowhere")
			d.Expect(2, flag+" --no-such-flag")
		}
	}
	outside.Expect(2, d.Path+" --no-such-flag --format json="+d.Join("out"))
	d.Expect(2, "baseline", "symlink")
	d.Expect(2, "init --repo owner/wisk-lint", "symlink")
	d.With("GITHUB_STEP_SUMMARY="+d.Join("out")).Expect(2, "ci", "symlink")

	mustHold(outside, "precious", "mine")
	if entries, _ := os.ReadDir(outside.Path); len(entries) != 2 {
		t.Errorf("files appeared outside the repository: %v", entries)
	}
}

func TestReportsReachStreamsAndOtherFolders(t *testing.T) {
	t.Parallel()
	d := smallBundle(t)
	const clean = `"status": "clean"`
	outside := linttest.NewDir(t).Write("real/old.json", "old")
	d.OK(os.Symlink("real", outside.Join("tmp")))
	d.OK(os.Symlink("real/old.json", outside.Join("link.json")))
	d.OK(os.Symlink(d.Path, outside.Join("checkout")))
	for script, wants := range map[string][]string{
		`"$0" --format json=/dev/stdout`:                                       {clean, "Checked"},
		`"$0" --format json=/dev/stdout >"$1/log"; cat "$1/log"`:               {clean, "Checked"},
		`"$0" --format json=/dev/stderr 2>&1`:                                  {clean},
		`"$0" --format json=/dev/null && test -c /dev/null`:                    {"Checked"},
		`"$0" --format json=>(cat) | cat`:                                      {clean},
		`echo one >"$1/3"; "$0" --format json=/dev/fd/3 3>>"$1/3"; cat "$1/3"`: {"one\n{", clean},
		`mkfifo "$1/p"; cat "$1/p" & "$0" --format json="$1/p"; wait`:          {clean},
		`"$0" --format json="$1/tmp/new.json" && cat "$1/real/new.json"`:       {clean},
		`"$0" --format json="$1/link.json" && cat "$1/real/old.json"`:          {clean},
		`cd "$1/checkout" && "$0" --format json="$PWD/a.json" && cat a.json`:   {clean},
	} {
		output := d.Must("bash", "-c", script, linttest.Binary(t), outside.Path)
		for _, want := range wants {
			if !strings.Contains(output, want) {
				t.Errorf("%s: no %q in %s", script, want, output)
			}
		}
	}
}

func TestASaveDuringFixIsKept(t *testing.T) {
	t.Parallel()
	d := smallBundle(t)
	const files, saved = 8, wellFenced + "Saved just now.\n"
	command := catchWriting(d, files)
	for i := range files {
		d.Write(fmt.Sprintf("kb/%d.md", i), saved)
	}
	d.OK(command.Process.Signal(syscall.SIGCONT))
	_ = command.Wait() // the findings of a skipped file stand
	for i := range files {
		mustHold(d, fmt.Sprintf("kb/%d.md", i), saved)
	}
}

func TestFixLeavesAFileThatIsBeingSaved(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open")
	}
	d := smallBundle(t).Write("kb/a.md", misfenced)
	file, err := os.OpenFile(d.Join("kb/a.md"), os.O_WRONLY|os.O_APPEND, 0)
	d.OK(err)
	defer file.Close()
	d.Expect(1, "--fix", "not fixed", "kb/a.md")
	_, err = file.WriteString("More.\n")
	d.OK(err)
	mustHold(d, "kb/a.md", misfenced+"More.\n")
}

func TestAnInterruptedFixLeavesNoTemporaryFile(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		d := smallBundle(t)
		command := catchWriting(d, 60)
		d.OK(command.Process.Signal(signal))
		d.OK(command.Process.Signal(syscall.SIGCONT))
		_ = command.Wait() // it may have been as good as done
		if left := temporaryFiles(d, "kb"); left != nil {
			t.Errorf("%v left %v", signal, left)
		}
	}
}

func TestFixClearsOnlyWhatAKilledRunLeft(t *testing.T) {
	t.Parallel()
	d := smallBundle(t).Write("kb/done/.wisk-lint-notes.tmp", "mine").Write("kb/done/a.md", wellFenced)
	command := catchWriting(d, 8)
	live := temporaryFiles(d, "kb")
	d.Write("kb/done/"+leftover, "").Expect(0, "--fix")
	if now := temporaryFiles(d, "kb"); len(now) != len(live) {
		t.Errorf("a live run had %v, and has %v", live, now)
	}

	d.OK(command.Process.Kill())
	_ = command.Wait() // it was killed
	d.Expect(0, "--fix")
	left := append(temporaryFiles(d, "kb"), temporaryFiles(d, "kb/done")...)
	if len(left) != 1 {
		t.Errorf("want only the user's file, got %v", left)
	}
	mustHold(d, "kb/done/.wisk-lint-notes.tmp", "mine")
}

func TestFixWorksInALockedFolder(t *testing.T) {
	t.Parallel()
	d := smallBundle(t).Write("kb/a.md", misfenced)
	folder, err := os.Open(d.Join("kb"))
	d.OK(err)
	defer folder.Close()
	d.OK(unix.Flock(int(folder.Fd()), unix.LOCK_EX))
	d.Expect(0, "--fix", "fixed 1 finding")
}

func TestFixKeepsTheOwnerAndModeOfAFileWithALongName(t *testing.T) {
	t.Parallel()
	path := "kb/" + strings.Repeat("n", 252) + ".md"
	d := smallBundle(t).Write(path, misfenced)
	user, group := os.Getuid(), os.Getgid()
	if user == 0 {
		user, group = 1234, 5678
	}
	d.OK(os.Chown(d.Join(path), user, group))
	d.OK(os.Chmod(d.Join(path), 0o464))
	d.Expect(0, "--fix")
	mustHold(d, path, wellFenced)
	info, err := os.Stat(d.Join(path))
	d.OK(err)
	owner := info.Sys().(*syscall.Stat_t)
	if int(owner.Uid) != user || int(owner.Gid) != group || info.Mode() != 0o464 {
		t.Errorf("got owner %d:%d and mode %v", owner.Uid, owner.Gid, info.Mode())
	}
}

func TestAFailedFixSaysWhatChanged(t *testing.T) {
	t.Parallel()
	large := misfenced + strings.Repeat("Some text.\n", 1000)
	d := smallBundle(t).Write("kb/a.md", misfenced).Write("kb/b.md", large).Write("kb/c.md", misfenced)
	output := d.Try("sh", "-c", `ulimit -f 2; exec "$0" --fix`, linttest.Binary(t))
	if output.Code != 2 || !output.Has("unchanged: kb/b.md (") || !output.Has("changed 2 files: kb/a.md, kb/c.md") {
		t.Error(output)
	}
	mustHold(d, "kb/b.md", large)
	mustHold(d, "kb/c.md", wellFenced)
}

func TestStagedFixKeepsTheLineEndsOfTheCheckout(t *testing.T) {
	t.Parallel()
	withCRLF := strings.NewReplacer("\n", "\r\n").Replace
	d := smallBundle(t).Write("kb/a.md", withCRLF(misfenced))
	d.Git("config", "core.autocrlf", "true")
	d.Stage().Expect(1, "--staged --fix", "fixed 1 finding")
	mustHold(d, "kb/a.md", withCRLF(wellFenced))
}

func TestRunsThatChangeTheBaselineKeepEachOthersEntries(t *testing.T) {
	t.Parallel()
	const runs = 8
	for _, inGit := range []bool{true, false} {
		d := linttest.Example(t).Write(configFile, "rules: {}\n").With("TMPDIR=" + t.TempDir())
		for i := range runs {
			d.Write(fmt.Sprintf("knowledge/new/%d.md", i), "")
		}
		d.Commit()
		d.Set(firstGoal, "goal: Something else").Stage()
		var commands []*exec.Cmd
		if inGit {
			commands = append(commands, startRun(d, "allow", "--staged", "--reason", "it was wrong"))
		} else {
			d.Remove(".git")
		}
		for i := range runs {
			commands = append(commands, startRun(d, "baseline", fmt.Sprintf("knowledge/new/%d.md", i)))
		}
		for _, command := range commands {
			d.OK(command.Wait())
		}
		text := d.Read(baselineFile)
		if strings.Count(text, "knowledge/new/") != runs || strings.Contains(text, "it was wrong") != inGit {
			t.Errorf("entries were lost:\n%s", text)
		}
		if entries, _ := filepath.Glob(d.Join("*lock*")); entries != nil {
			t.Errorf("the lock left %v", entries)
		}
	}
}

func TestTheCacheDeletesOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	d, shared := linttest.NewRepository(t), linttest.NewDir(t)
	linttest.NewGenerator(d, 1).Records(200)
	d.Stage().OK(os.Symlink(shared.Path, d.Join(".git/wisk-lint")))
	var others []string
	for i := range 20 {
		others = append(others, fmt.Sprintf("notes-%d.txt", i), fmt.Sprintf("%016x", i))
		shared.Write(fmt.Sprintf("%016x", 100+i), "wisk-lint cache\nof a bundle that is gone")
	}
	for _, name := range others {
		shared.Write(name, "mine")
	}
	d.Expect(0, "--staged --all")
	for _, name := range others {
		mustHold(shared, name, "mine")
	}
	if entries, _ := os.ReadDir(shared.Path); len(entries) != len(others)+16 {
		t.Errorf("want 16 cache files, got %d", len(entries)-len(others))
	}
}

func TestDiffQuotesNamesAsGitDoes(t *testing.T) {
	t.Parallel()
	d := smallBundle(t)
	names := []string{"a b", "a\u00a0b", "日 付", `q"x`, `b\s`, "t\tx", "n\nx", "\a\x01\x1b\x7f", "\u200b", "😀"}
	for _, name := range names {
		d.Write("kb/"+name+".md", misfenced)
	}
	d.Commit()
	patch := d.Expect(1, "--diff").Stdout
	d.Write(".git/fix.patch", patch).Git("apply", ".git/fix.patch")
	d.Expect(0, "")
	headers := 0
	for line := range strings.Lines(d.Git("diff")) {
		if !strings.HasPrefix(line, "--- ") && !strings.HasPrefix(line, "+++ ") {
			continue
		}
		headers++
		if !strings.Contains(patch, line) {
			t.Errorf("git writes %q, which is not in:\n%s", line, patch)
		}
	}
	if headers != 2*len(names) {
		t.Errorf("git shows %d headers", headers)
	}
}

var logCommands = []string{
	"##vso[task.complete]", "##VSO[task.complete]", "##teamcity[buildStop]", "##[error]", "##octopus[stdout-error]",
	"section_start:1:a", "section_end:1:a", "travis_fold:start:a",
}

func mustHoldNoCommand(t *testing.T, arguments string, output linttest.Output) {
	t.Helper()
	for _, command := range append([]string{"\x1b", "\n ::error::", "\n--- group"}, logCommands...) {
		if strings.Contains("\n"+output.Stdout+"\n"+output.Stderr, command) {
			t.Errorf("wisk-lint %s lets %q through: %s", arguments, command, output)
		}
	}
}

func TestLogCommandsStayText(t *testing.T) {
	t.Parallel()
	for _, command := range logCommands {
		d := linttest.Example(t).Set(wikiFile, `status: "`+command+`"`)
		d.Set(secondRun, "status: scaffold", `title: "`+command+`"`)
		d.Write("--- group/index.md", record(`okf_version: "0.2"`)).Write("--- group/"+command+".md", misfenced)
		for _, arguments := range []string{
			"", "--format=json", "--format=sarif", "--format=github", "--format=gitlab", "--format=markdown",
			"--diff", "status", "status --format=json", "trace " + secondRunID, "--base=" + command,
		} {
			mustHoldNoCommand(t, arguments, d.Run(strings.Fields(arguments)...))
		}
		if findings := d.Check(); !strings.Contains(fmt.Sprint(findings), "/"+command+".md") {
			t.Errorf("JSON does not give the name back: %v", findings)
		}
	}
}

func TestAPatchWithLogCommandsIsHarmlessAndApplies(t *testing.T) {
	t.Parallel()
	for _, objectFormat := range []string{"sha1", "sha256"} {
		d := smallBundle(t, "--object-format="+objectFormat).Write("kb/plain.md", misfenced)
		texts := map[string]string{
			"kb/##vso[name].md": wellFenced,
			"kb/é b.md":         "---\ntype: |\n ::error::x\n---\n",
		}
		for i, command := range logCommands {
			texts[fmt.Sprintf("kb/%d.md", i)] = record("type: Note", "title: '"+command+"'")
		}
		for path, text := range texts {
			d.Write(path, "\n"+text)
		}
		d.Commit()
		output := d.Expect(1, "--diff", "--- a/kb/plain.md")
		mustHoldNoCommand(t, "--diff", output)
		d.Write(".git/fix.patch", output.Stdout).Git("apply", ".git/fix.patch")
		for path, text := range texts {
			mustHold(d, path, text)
		}
		d.Git("apply", "--reverse", ".git/fix.patch")
		d.Git("diff", "--exit-code")
	}
}
