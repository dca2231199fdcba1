package main_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

var (
	sizes  = flag.String("records", "1400,10000,100000", "the sizes of the benchmark's bundles")
	rounds = flag.Int("rounds", 5, "how often the benchmark runs each program")
	keep   = flag.String("keep", "", "a folder in which to leave the benchmark's repositories, for profiling")
)

// job is one command to time. before, if set, runs untimed ahead of each round.
type job struct {
	command []string
	input   string
	before  func()
}

func run(program string, arguments ...string) job {
	return job{command: append([]string{program}, arguments...)}
}

func (j job) after(before func()) job { return job{j.command, j.input, before} }

// race runs the jobs in turn, round after round, so that all meet the same noise. It returns their median wall times.
func race(d *linttest.Dir, jobs ...job) []float64 {
	times := make([][]float64, len(jobs))
	for round := range *rounds + 1 {
		for i, j := range jobs {
			if j.before != nil {
				j.before()
			}
			command := d.Command(j.command[0], j.command[1:]...)
			if j.input != "" {
				command.Stdin = strings.NewReader(j.input)
			}
			start := time.Now()
			if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() > 1 {
				d.Fatalf("%v: %v", j.command, err)
			}
			if round > 0 { // the first round warms the caches
				times[i] = append(times[i], time.Since(start).Seconds()*1000)
			}
		}
	}
	medians := make([]float64, len(jobs))
	for i := range times {
		medians[i] = median(times[i])
	}
	return medians
}

func row(name string, ours float64, unit, yardstick string, theirs float64) {
	fmt.Printf("| %s | %s %s | %s, %s %s | %.2f |\n", name, rounded(ours), unit, yardstick, rounded(theirs), unit, ours/theirs)
}

func rounded(figure float64) string {
	if figure < 20 {
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}

type bench struct {
	*testing.B
	lint, floor string
}

func newBench(b *testing.B) bench {
	fmt.Print("\n| Job | wisk-lint | Against | Ratio |\n|---|---|---|---|\n")
	return bench{b, linttest.Binary(b), linttest.Build(b, "testdata/floor")}
}

func (b bench) repository(name string) *linttest.Dir {
	if *keep == "" {
		return linttest.NewRepository(b)
	}
	d := &linttest.Dir{TB: b, Path: filepath.Join(*keep, name)}
	d.OK(os.RemoveAll(d.Path))
	d.OK(os.MkdirAll(d.Path, 0o777))
	d.Git("init", "--quiet")
	return d
}

// settle packs a repository and waits until git trusts the times in its index, as it does in a working repository.
func settle(d *linttest.Dir) {
	d.Git("gc", "--quiet")
	time.Sleep(1100 * time.Millisecond)
	d.Git("status")
}

// peak returns the median of a job's peak memory, in MiB.
func (b bench) peak(d *linttest.Dir, j job) float64 {
	peaks := make([]float64, min(*rounds, 5))
	for i := range peaks {
		dropCache(d)()
		kib, err := strconv.ParseFloat(d.Must(b.floor, append([]string{"-peak"}, j.command...)...), 64)
		d.OK(err)
		peaks[i] = kib / 1024
	}
	return median(peaks)
}

func median(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }

func dropCache(d *linttest.Dir) func() {
	return func() { d.OK(os.RemoveAll(d.Join(".git/wisk-lint"))) }
}

// BenchmarkTargets prints the first table of docs/performance.md. Every figure is a ratio within one run.
func BenchmarkTargets(t *testing.B) {
	peer := linttest.Tool(t, "python/bin/okf-parser")
	b := newBench(t)
	var lastTime, lastPeak float64
	lastSize := ""
	for size := range strings.SplitSeq(*sizes, ",") {
		count, _ := strconv.Atoi(size)
		d := b.repository("records-" + size)
		g := linttest.NewGenerator(d, uint64(time.Now().UnixNano())).Records(count)
		d.Write("main.go", "package main\n").Commit()
		settle(d)
		d.Want("")
		whole, theirs := run(b.lint).after(dropCache(d)), run(peer, "check", linttest.Knowledge)
		times := race(d, whole, theirs, run(b.floor, linttest.Knowledge), run(b.lint), run("git", "status"))
		row("Whole check, "+size+" records", times[0], "ms", "okf-parser", times[1])
		row("the same", times[0], "ms", "floor", times[2])
		row("the same, warm cache", times[3], "ms", "`git status`", times[4])
		peak := b.peak(d, whole)
		row("Peak memory, "+size+" records", peak, "MiB", "okf-parser", b.peak(d, theirs))
		if lastSize != "" {
			row("Growth in time to "+size+" records", times[0], "ms", lastSize+" records", lastTime)
			row("Growth in memory", peak, "MiB", lastSize+" records", lastPeak)
		}
		lastTime, lastPeak, lastSize = times[0], peak, size
		b.changes(g, size)
	}
	d := b.repository("prose")
	linttest.NewGenerator(d, uint64(time.Now().UnixNano())).Prose("kb", 5000)
	d.Want("", "kb")
	times := race(d, run(b.lint, "kb").after(dropCache(d)), run(peer, "check", "kb"))
	row("Whole check, 5000 prose documents", times[0], "ms", "okf-parser", times[1])
}

func (b bench) changes(g *linttest.Generator, size string) {
	d, staged, status := g.Dir, run(b.lint, "--staged"), run("git", "status")
	d.Write("main.go", "package main // edited\n").Stage()
	settle(d)
	times := race(d, staged.after(dropCache(d)), status)
	row("`--staged`, no knowledge touched, "+size+" records", times[0], "ms", "`git status`", times[1])

	g.AddRun()
	settle(d.Stage())
	d.Want("", "--staged")
	times = race(d, staged, status)
	row("`--staged`, one new run, warm cache", times[0], "ms", "`git status`", times[1])

	afterTool := run(b.lint, "agent", "claude")
	afterTool.input = `{"hook_event_name": "PostToolUse"}`
	times = race(d, afterTool, status)
	row("An agent's hook after a tool, the same", times[0], "ms", "`git status`", times[1])

	d.Commit()
	d.Git("checkout", "--quiet", "-b", "pull-request")
	for range 10 {
		g.AddRun()
		d.Commit()
	}
	clone := d.Clone()
	g.Dir = clone
	g.AddRun()
	clone.Stage().Want("", "--base", "origin/main", "--head", "HEAD")
	cold := dropCache(clone)
	times = race(clone, run(b.lint).after(cold), staged.after(cold), run(b.lint, "--base", "origin/main").after(cold), run(b.lint, "--base", "origin/main", "--head", "HEAD").after(cold),
		run(b.lint, "review", "--base", "origin/main").after(cold))
	row("`--staged`, fresh clone, no cache", times[1], "ms", "whole check", times[0])
	row("`--base`, 10 commits, fresh clone, no cache", times[2], "ms", "whole check", times[0])
	row("`--base --head`, the same", times[3], "ms", "whole check", times[0])
	row("`review --base`, the same", times[4], "ms", "whole check", times[0])

	b.inCI(d)

	clone.Remove(g.Paths[2], g.Paths[4]).Set(g.Paths[3], "goal: goal-advance-the-task").Commit()
	g.AddRun()
	settle(clone.Stage())
	times = race(clone, staged, status)
	row("`--staged`, one new run, warm cache, with old findings", times[0], "ms", "`git status`", times[1])
}

// inCI times a pull request's job in a fresh clone of one commit, with the fetch of its base.
func (b bench) inCI(origin *linttest.Dir) {
	base, head := origin.Git("rev-parse", "main"), origin.Git("rev-parse", "HEAD")
	merge := origin.Git("commit-tree", "-p", base, "-p", head, "-m", "Merge", head+"^{tree}")
	origin.Git("update-ref", "refs/pull/1/merge", merge)
	j := newCIJob(origin, merge, "pull_request", "{}")
	asCloned := linttest.NewDir(b)
	asCloned.Copy(j.Join(".git"), ".")
	cloneAnew := func() {
		j.OK(os.RemoveAll(j.Join(".git")))
		j.Copy(asCloned.Path, ".git")
	}
	cold := dropCache(j.Dir)
	fetch := run("git", "-c", "maintenance.auto=false", "-c", "core.looseCompression=0",
		"fetch", "--quiet", "--no-tags", "--depth=1", "--negotiation-tip=HEAD", "origin", base)
	times := race(j.Dir, run(b.lint, "ci").after(cloneAnew), run(b.lint, "ci").after(cold), run(b.lint).after(cold), fetch.after(cloneAnew))
	row("`ci` in a depth-1 clone, with its fetch", times[0], "ms", "whole check", times[2])
	row("the same, if the base is there", times[1], "ms", "whole check", times[2])
	row("that fetch alone, by git", times[3], "ms", "whole check", times[2])
}

// BenchmarkMillion prints how a whole check grows from 100,000 records to 1,000,000. It needs 5 GB of disk.
func BenchmarkMillion(t *testing.B) {
	b := newBench(t)
	d := b.repository("million")
	g := linttest.NewGenerator(d, 1).Records(100_000)
	smallTime, smallPeak := race(d, run(b.lint).after(dropCache(d)))[0], b.peak(d, run(b.lint))
	g.Records(1_000_000)
	times := race(d, run(b.lint).after(dropCache(d)), run(b.floor, linttest.Knowledge))
	row("Whole check, 1000000 records", times[0], "ms", "floor", times[1])
	row("Growth in time", times[0], "ms", "100000 records", smallTime)
	row("Growth in memory", b.peak(d, run(b.lint)), "MiB", "100000 records", smallPeak)
}

// BenchmarkCommands prints the second table of docs/performance.md: everything else that users call, without the cache.
func BenchmarkCommands(t *testing.B) {
	b := newBench(t)
	compare := func(d *linttest.Dir, yardstick string, base job, names []string, jobs ...job) {
		jobs = append(jobs, base)
		for i, j := range jobs {
			if j.before == nil {
				jobs[i] = j.after(dropCache(d))
			}
		}
		times := race(d, jobs...)
		for i, name := range names {
			row(name, times[i], "ms", yardstick, times[len(names)])
		}
	}
	whole := run(b.lint)
	small := linttest.Example(b)
	compare(small, "`git status`", run("git", "status"), []string{"Whole check, 15 records", "`--staged`, 15 records"}, whole, run(b.lint, "--staged"))

	d := b.repository("clean")
	g := linttest.NewGenerator(d, 1).Records(30_000)
	last := g.AddRun()
	d.Commit()
	clean := run(b.lint, d.Path).after(dropCache(d))
	compare(d, "whole check", whole, []string{"`status`, 30000 records", "`trace`, 30000 records"}, run(b.lint, "status"), run(b.lint, "trace", last))

	d = b.repository("findings")
	g = linttest.NewGenerator(d, 1)
	g.Slugs = true
	g.Records(30_000).Commit()
	findings := fmt.Sprint(len(d.Check()), " findings")
	var names []string
	var jobs []job
	for _, format := range []string{"text", "json", "sarif", "github", "markdown", "gitlab"} {
		names, jobs = append(names, "30000 records, "+findings+", "+format), append(jobs, run(b.lint, "--format", format))
	}
	reset := func() {
		d.Git("reset", "--quiet", "--hard")
		d.Git("clean", "--quiet", "--force")
		dropCache(d)()
	}
	compare(d, "no findings", clean, append(names, "`--diff`, "+findings), append(jobs, run(b.lint, "--diff"))...)
	compare(d, "no findings", clean, []string{"`--fix`, " + findings, "`baseline`, " + findings, "A check with that baseline"}, run(b.lint, "--fix").after(reset), run(b.lint, "baseline").after(reset), whole)
	reset()
	for _, path := range g.Paths {
		if strings.Contains(path, "-check-verification") || strings.Contains(path, "-outcome-") || strings.Contains(path, "-evidence-") {
			d.Write(path, strings.NewReplacer(`"goal-advance-the-task"`, `"run-goals/`+path[len(path)-90:]+`g"`, `"evidence-red-green"`, `"run-evidence/`+path[len(path)-90:]+`e"`).Replace(d.Read(path)))
		}
	}
	compare(d, "no findings", clean, []string{fmt.Sprint("30000 records, ", len(d.Check()), " findings, most unresolved")}, whole)
	b.chains(compare)
	b.monorepo(compare)
}

type comparison func(d *linttest.Dir, yardstick string, base job, names []string, jobs ...job)

func (b bench) chains(compare comparison) {
	d := b.repository("chain")
	g := linttest.NewGenerator(d, 1)
	g.HandoffEvery = 1
	last := ""
	for range 10_000 {
		last = g.AddRun()
	}
	floor := run(b.floor, linttest.Knowledge)
	compare(d, "floor", floor, []string{"A chain of 10000 Handoffs: check", "the same: `status`", "the same: `trace`"}, run(b.lint), run(b.lint, "status"), run(b.lint, "trace", last))

	d = b.repository("parents")
	for i := range 10_000 {
		d.Write(fmt.Sprintf("%s/local/%d.md", linttest.Knowledge, i), fmt.Sprintf("---\ntype: RunSpec\nid: spec-%d\nparent_spec: %s\nrequired_check_kinds: [k%d]\n---\n",
			i, map[bool]string{true: "run-specs/experience", false: fmt.Sprint("spec-", i-1)}[i == 0], i))
	}
	d.Want("")
	compare(d, "floor", floor, []string{"A chain of 10000 parent RunSpecs"}, run(b.lint))
}

func (b bench) monorepo(compare comparison) {
	d := b.repository("monorepo")
	g := linttest.NewGenerator(d, 1).Records(1500)
	for i := range 100_000 {
		d.Write(fmt.Sprintf("src/%d/%d/file-%d.go", i/2000, i/40, i), fmt.Sprintln("package p //", i))
	}
	d.Write(".gitignore", "*.o\n/build/\n.env\n").Commit()
	g.AddRun()
	settle(d.Stage())
	status := run("git", "status")
	compare(d, "`git status`", status, []string{"1500 records among 100000 other files: check", "the same, with a PATH", "the same, `--staged`"}, run(b.lint), run(b.lint, ".wisk"), run(b.lint, "--staged"))

	d = b.repository("hook")
	g = linttest.NewGenerator(d, 1).Records(10_000)
	hook := "  - {id: %s, name: %[1]s, entry: %s, language: system, pass_filenames: false, always_run: true}\n"
	d.Write(".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n"+fmt.Sprintf(hook, "ours", b.lint+" hook")+fmt.Sprintf(hook, "nothing", "'true'")).Commit()
	g.AddRun()
	settle(d.Stage())
	keepCache := func() {}
	preCommit := linttest.Tool(b, "python/bin/pre-commit")
	compare(d.With("GIT_INDEX_FILE=.git/index", "PRE_COMMIT_HOME="+b.TempDir()), "a hook that does nothing", run(preCommit, "run", "nothing").after(keepCache), []string{"Under pre-commit, 10000 records, warm cache"}, run(preCommit, "run", "ours").after(keepCache))
}
