//go:build linux

package main_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// dimension is one way in which a repository can grow.
type dimension struct {
	name string
	size int
	// grow adds that many of something to a repository that has the example bundle and kb/.
	// What it leaves uncommitted is the change that --staged checks.
	grow func(d *linttest.Dir, count int)
}

const linkToNothing = "[a](gone.md)\n\n"

// inBody grows one document. Its broken link has it parsed in full.
func inBody(name string, size int, start, piece string) dimension {
	return dimension{name, size, func(d *linttest.Dir, count int) {
		d.Write("kb/a.md", noteFront+linkToNothing+start+numbered(count, piece))
	}}
}

// writeNotes writes documents that differ from each other, and have one finding each.
func writeNotes(d *linttest.Dir, count int) {
	for i := range count {
		own := strings.ReplaceAll("# Note §\n\nAbout §.\n\nMore on §.\n\n", "§", strconv.Itoa(i))
		d.Write(fmt.Sprintf("kb/note-%d.md", i), noteFront+own+linkToNothing)
	}
}

var dimensions = []dimension{
	inBody("list items", 30_000, "", "- a\n"),
	inBody("lines of a paragraph", 20_000, "", "[a] b\n"),
	{"unclosed brackets", 50_000, func(d *linttest.Dir, count int) {
		d.Write("kb/a.md", noteFront+strings.Repeat("[a ", count)+linkToNothing)
	}},
	inBody("unclosed code spans", 20_000, "", "\\`` "),
	inBody("unclosed tags", 20_000, "", "a <a b='\n"),
	inBody("link definitions", 20_000, "", "[a§]: https://example.com\n"),
	{"uses of one long definition", 5000, func(d *linttest.Dir, count int) {
		d.Write("kb/a.md", noteFront+strings.Repeat("[a] ", count)+"\n\n[a]: "+strings.Repeat("b", count))
	}},
	inBody("short table rows", 50_000, strings.Repeat("|a", 60)+"\n"+strings.Repeat("|-", 60)+"\n", "a\n"),
	inBody("lines of prose", 15_000, "", strings.Repeat("Some plain words. ", 4)+"\n\n"),
	inBody("bad anchors", 3000, "", "# Part §\n\n[a](#prat-§)\n\n"),
	inBody("comments in a body", 3000, "", "<!-- wisk-lint: ignore link/anchor -->\n\n[a](gone-§.md)\n\n"),
	{"comments in frontmatter", 2000, func(d *linttest.Dir, count int) {
		fields := numbered(count, "x§: a # wisk-lint: ignore link/anchor\n")
		d.Write("kb/a.md", "---\ntype: Note\n"+fields+"---\n")
	}},
	{"changed fields", 5000, func(d *linttest.Dir, count int) {
		d.Replace(firstCheck, "---\n", "---\n"+numbered(count, "x§: old\n")).Commit()
		d.Write(firstCheck, strings.ReplaceAll(d.Read(firstCheck), ": old", ": new"))
	}},
	{"dropped goals and Handoffs", 400, dropGoals},
	{"values of an envelope", 40_000, func(d *linttest.Dir, count int) {
		d.Write("envelope.json", "["+strings.Repeat("0,", count)+"0]")
	}},
	{"SQL tables", 2000, func(d *linttest.Dir, count int) {
		d.Write("kb/okf.schema.sql", numbered(count, "CREATE TABLE t§ (a INT PRIMARY KEY);\n"))
	}},
	{"okfignore lines and files", 3000, func(d *linttest.Dir, count int) {
		writeNotes(d, count/10)
		d.Write("kb/.okfignore", numbered(count, "draft-§-*\n"))
	}},
	{"excludes and files", 3000, func(d *linttest.Dir, count int) {
		writeNotes(d, count/10)
		d.Write(configFile, "exclude:\n"+numbered(count, "- kb/draft-§/**\n"))
	}},
	{"overrides and files", 300, func(d *linttest.Dir, count int) {
		writeNotes(d, count)
		const override = "- {paths: [kb/note-§.md], rules: {link/broken: note}, reason: a draft}\n"
		d.Write(configFile, "overrides:\n"+numbered(count, override))
	}},
	{"baseline entries", 3000, func(d *linttest.Dir, count int) {
		d.Write("kb/a.md", noteFront+numbered(count, "[a](gone-§.md)\n\n"))
		d.Expect(0, "baseline")
		d.Commit()
		d.Write("kb/b.md", noteFront)
	}},
	{"renamed files", 300, func(d *linttest.Dir, count int) {
		writeNotes(d, count)
		d.Commit()
		for i := range count {
			d.Move(fmt.Sprintf("kb/note-%d.md", i), fmt.Sprintf("kb/moved-%d.md", count-i))
		}
	}},
}

// cost is the CPU time and the peak memory of a check.
type cost struct{ milliseconds, mebibytes float64 }

// measure returns the least cost of some rounds. A run that passes the caps on memory or time fails the benchmark.
func (b bench) measure(d *linttest.Dir, flags ...string) cost {
	const capped = `ulimit -d 2097152; ulimit -t 20; "$@" >/dev/null; test $? -le 1 || touch .git/failed`
	least := cost{math.Inf(1), math.Inf(1)}
	for range *rounds {
		dropCache(d)()
		arguments := append([]string{"-peak", "sh", "-c", capped, "sh", b.lint, "--format=json"}, flags...)
		command := d.Command(b.floor, arguments...)
		output, err := command.Output()
		d.OK(err)
		if d.Try("test", "-e", ".git/failed").Code == 0 {
			d.Fatalf("wisk-lint %v could not check, or took over 2 GiB or 20 s", flags)
		}
		kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		d.OK(err)
		cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		least = cost{min(least.milliseconds, cpu.Seconds()*1000), min(least.mebibytes, kibibytes/1024)}
	}
	return least
}

func (b bench) measureAt(grow func(*linttest.Dir, int), count int) (whole, staged cost) {
	d := linttest.Example(b.B).Write("kb/index.md", okfIndex).Write("kb/a.md", noteFront)
	d.Commit()
	grow(d, count)
	d.Stage()
	return b.measure(d), b.measure(d, "--staged")
}

func growth(small, large cost) string {
	return fmt.Sprintf("%.0f ms, ×%.1f | %.0f MiB, ×%.1f",
		large.milliseconds, large.milliseconds/small.milliseconds, large.mebibytes, large.mebibytes/small.mebibytes)
}

// BenchmarkGrowth prints the table of docs/limits.md: the cost at ten times a size, and its ratio to that at the size.
func BenchmarkGrowth(t *testing.B) {
	lint, floor := linttest.Binary(t), linttest.Build(t, "testdata/floor")
	fmt.Print("\n| Dimension | N | Time | Memory | Time, `--staged` | Memory, `--staged` |\n")
	fmt.Print("|---|---|---|---|---|---|\n")
	for _, dim := range dimensions {
		t.Run(dim.name, func(t *testing.B) {
			b := bench{t, lint, floor}
			smallWhole, smallStaged := b.measureAt(dim.grow, dim.size)
			largeWhole, largeStaged := b.measureAt(dim.grow, 10*dim.size)
			whole, staged := growth(smallWhole, largeWhole), growth(smallStaged, largeStaged)
			fmt.Printf("| %s | %d | %s | %s |\n", dim.name, dim.size, whole, staged)
		})
	}
}
