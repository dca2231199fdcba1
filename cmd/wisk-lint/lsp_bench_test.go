package main_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// BenchmarkEditor prints the editor's table of docs/performance.md. It reads /proc, and so needs Linux.
func BenchmarkEditor(t *testing.B) {
	b := newBench(t)
	d := b.repository("editor")
	g := linttest.NewGenerator(d, uint64(time.Now().UnixNano())).Records(10_000)
	d.Commit()
	settle(d)
	whole := race(d, run(b.lint).after(dropCache(d)))[0]

	c := newEditorClient(d, watchesFiles)
	path := g.Paths[slices.IndexFunc(g.Paths, func(path string) bool { return strings.Contains(path, "-evidence-") })]
	text := d.Read(path)
	c.open(path, text)
	c.awaitVersion(path)
	// typeInto types a letter into a field and deletes it again, over and over. It returns the median wait.
	typeInto := func(key string, keystrokes int) float64 {
		line := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, key+": ") })
		var waits []float64
		for i := range keystrokes {
			start := time.Now()
			c.insert(path, line, len(key+`: "`), i%2, strings.Repeat("x", 1-i%2))
			c.awaitVersion(path)
			waits = append(waits, time.Since(start).Seconds()*1000)
		}
		slices.Sort(waits)
		return waits[len(waits)/2]
	}
	row("A keystroke in prose, 10000 records", typeInto("summary", 500), "ms", "whole check", whole)
	row("A keystroke in an id, which other records name", typeInto("id", 500), "ms", "whole check", whole)
	early := c.residentMiB()
	for range 9 {
		typeInto("summary", 500)
		typeInto("id", 500)
	}
	row("Memory after 10000 keystrokes", c.residentMiB(), "MiB", "after 1000", early)

	for _, other := range g.Paths[:5000] {
		d.Write(other, d.Read(other)+"\nSee [the notes](notes.md).\n")
	}
	settle(d)
	whole = race(d, run(b.lint).after(dropCache(d)))[0]
	c = newEditorClient(d, watchesFiles)
	c.open(path, text)
	c.awaitVersion(path)
	findings := fmt.Sprint(", among ", len(d.Check()), " findings")
	row("A keystroke in prose"+findings, typeInto("summary", 100), "ms", "whole check", whole)
	row("A keystroke in an id"+findings, typeInto("id", 100), "ms", "whole check", whole)
}

func (c *editorClient) residentMiB() float64 {
	var size, resident int
	_, err := fmt.Sscan(c.Read(fmt.Sprintf("/proc/%d/statm", c.server.Process.Pid)), &size, &resident)
	c.OK(err)
	return float64(resident*os.Getpagesize()) / (1 << 20)
}
