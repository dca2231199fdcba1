package main_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// damage makes one random edit to one of the files.
func damage(d *linttest.Dir, random *rand.Rand, paths []string) {
	at := random.IntN(len(paths))
	if _, err := os.Stat(d.Join(paths[at])); err != nil {
		return
	}
	file := paths[at]
	front := document.Parse(d.Read(file)).Front
	if front == nil {
		return
	}
	field := pick(random, front.Items...)
	value := append(field.Each(), field)[0].Text
	switch random.IntN(12) {
	case 0:
		d.Remove(file)
	case 1:
		paths[at] = path.Join(linttest.Knowledge, "moved", path.Base(file))
		d.Move(file, paths[at])
	case 2:
		d.Write(strings.TrimSuffix(file, ".md")+"-copy.md", d.Read(file))
	case 3:
		d.Set(file, "-"+field.Key)
	case 4:
		d.Set(file, field.Key+": "+pick(random, "[]", "null", `"open`, "a: b", "{a: b}"))
	case 5:
		d.Set(file, "status: "+pick(random, "fail", "active", "closed", "carried_forward", "in_progress", "archived", "Pass"))
	case 6, 7:
		d.Set(file, field.Key+": "+document.Quote(pick(random, value+"x", path.Base(value), value+","+value)))
	case 8:
		other := document.Parse(d.Read(pick(random, slices.DeleteFunc(slices.Clone(paths), func(p string) bool { _, err := os.Stat(d.Join(p)); return err != nil })...)))
		d.Set(file, pick(random, "run", "goal", "evidence")+": "+document.Quote(other.Front.Get("id").String()))
	case 9:
		d.SetBody(file, pick(random, "[a](gone.md)", "[a](#nowhere) [[nothing]]", "<!-- wisk-lint: ignore ref/* -- known -->"))
	default:
		d.Replace(file, "---\n", "---\n# shifts every line\n")
	}
}

// places lists each finding once for every place that it names as faulty, since those with one cause are shown as one.
func places(findings linttest.Findings, idOf func(path string) string) map[string]int {
	counts := map[string]int{}
	for _, f := range findings {
		if strings.HasPrefix(f.Rule, "history/") || f.Rule == "pin/drift" {
			continue
		}
		if f.Rule != "ref/unresolved" && f.Rule != "ref/unknown-managed" {
			counts[f.Rule+" "+f.Fingerprint]++
			continue
		}
		_, missing, _ := strings.Cut(f.Message, `"`)
		missing, _, _ = strings.Cut(missing, `"`)
		for _, place := range append(f.Related, f.Place) {
			counts[f.Rule+" "+missing+" in "+idOf(place.Path)]++
		}
	}
	return counts
}

// editAtRandom makes the edits of one commit: in the Wisk bundle, in the plain one, outside both, or everywhere.
func editAtRandom(g *linttest.Generator, random *rand.Rand) {
	place := pick(random, "wisk", "wisk", "plain", "outside", "outside", "everywhere")
	for range 1 + random.IntN(3) {
		if place == "wisk" || place == "everywhere" {
			damage(g.Dir, random, g.Paths)
		}
		if place == "plain" || place == "everywhere" {
			linttest.Handbook.Edit(g.Dir, random)
		}
		if place == "outside" || place == "everywhere" {
			linttest.Outside.Edit(g.Dir, random)
		}
	}
}

// checkEveryWay returns the findings of a mode. It demands the same JSON whether or not the other formats are asked
// for too, and the same output in every format with the cache and without.
func checkEveryWay(d *linttest.Dir, mode ...string) linttest.Findings {
	d.Helper()
	onlyJSON := slices.Concat(mode, []string{"--format=json"})
	others := []string{"text", "sarif", "github", "gitlab"}
	everyFormat := slices.Clone(onlyJSON)
	for _, format := range others {
		everyFormat = append(everyFormat, "--format="+format+"=.git/report."+format)
	}
	runBoth := func() string {
		alone, together := d.Run(onlyJSON...), d.Run(everyFormat...)
		if alone.Stdout != together.Stdout || alone.Code != together.Code {
			d.Fatalf("%v with JSON alone: %s\nwith every format: %s", mode, alone, together)
		}
		outputs := alone.String()
		for _, format := range others {
			outputs += d.Read(".git/report." + format)
		}
		return outputs
	}
	warm := runBoth()
	d.WithoutCache(func() {
		if cold := runBoth(); cold != warm {
			d.Fatalf("%v without a cache: %s\nwith one: %s", mode, cold, warm)
		}
	})
	return d.Check(mode...)
}

func TestAChangeModeIsTheNewSideLessTheOld(t *testing.T) {
	t.Parallel()
	seeds := uint64(8)
	if linttest.HasRaceDetector {
		seeds = 1
	}
	compared := uint64(0)
	for seed := range seeds {
		random, d := linttest.Random(seed), linttest.NewRepository(t)
		g := linttest.NewGenerator(d, seed).Records(45)
		slices.Concat(linttest.Outside, linttest.Handbook).Start(d)
		idOf := func(path string) string { return document.Parse(d.Read(path)).Salvage()["id"] }
		d.Write(configFile, linttest.NoteSchema+"rules: {history/*: off}").Commit() // those hide other findings
		before := places(d.Check(), idOf)
		for step := range 8 {
			editAtRandom(g, random)
			after := places(d.Stage().Check(), idOf)
			want := maps.Clone(after)
			maps.DeleteFunc(want, func(key string, _ int) bool { want[key] -= before[key]; return want[key] <= 0 })
			compare := func(mode ...string) {
				findings := checkEveryWay(d, mode...)
				if got := places(findings, idOf); !maps.Equal(got, want) {
					t.Fatalf("seed %d, step %d, %v:\ngot  %v\nwant %v\n%v", seed, step, mode, got, want, findings)
				}
			}
			compare("--staged")
			compare("--base", "HEAD")
			d.Commit()
			compare("--commit", "HEAD")
			compare("--base", "HEAD~1", "--head", "HEAD")
			before = after
			compared += uint64(len(want))
		}
	}
	if compared < 6*seeds {
		t.Errorf("only %d new findings were compared", compared)
	}
}

// restyle writes a document's frontmatter again in another YAML style.
func restyle(t *testing.T, text, style string) string {
	front, body, _ := strings.Cut(strings.TrimPrefix(text, "---\n"), "\n---\n")
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(front), &root); err != nil {
		t.Fatal(err)
	}
	var visit func(node *yaml.Node, isKey bool)
	visit = func(node *yaml.Node, isKey bool) {
		if node.Style = 0; node.Kind == yaml.ScalarNode && !isKey {
			node.Style = map[string]yaml.Style{"single": yaml.SingleQuotedStyle, "literal": yaml.LiteralStyle, "folded": yaml.FoldedStyle}[style]
		} else if style == "flow" {
			node.Style = yaml.FlowStyle
		}
		for i, child := range node.Content {
			visit(child, node.Kind == yaml.MappingNode && i%2 == 0)
		}
	}
	visit(&root, false)
	written, err := yaml.Marshal(&root)
	switch style {
	case "json":
		written, err = json.MarshalIndent(document.Parse(text).Front.Data(), "", "  ")
		written = []byte(strings.ReplaceAll(string(written), "/", `\/`) + "\n")
	case "commented":
		written = []byte("# first\n  " + strings.ReplaceAll(front, "\n", "   # why\n\n  ") + "\n")
	case "windows":
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	case "runtime":
		return text
	}
	if err != nil {
		t.Fatal(err)
	}
	return "--- \n" + string(written) + "---\n" + body
}

var styles = []string{"runtime", "plain", "single", "literal", "folded", "flow", "json", "commented", "windows"}

func TestEveryStyleGivesTheSameFindings(t *testing.T) {
	t.Parallel()
	random, d := linttest.Random(5), linttest.NewRepository(t)
	g := linttest.NewGenerator(d, 5).Records(80)
	for range 40 {
		damage(d, random, g.Paths)
	}
	d.Commit()
	summarise := func() (lines []string) {
		for _, f := range d.Check() {
			lines = append(lines, fmt.Sprintln(f.Path, f.Rule, f.Message, f.Fingerprint))
		}
		slices.Sort(lines)
		return lines
	}
	want := summarise()
	for _, style := range styles {
		for file := range strings.SplitSeq(d.Git("ls-files"), "\n") {
			if text := d.Read(file); document.Parse(text).Problem == nil {
				d.Write(file, restyle(t, text, style))
			}
		}
		if got := summarise(); !slices.Equal(got, want) || len(want) < 20 {
			t.Fatalf("%s: %d findings, want %d; new are %v", style, len(got), len(want), slices.DeleteFunc(got, func(line string) bool { return slices.Contains(want, line) }))
		}
		d.Want("", "--base", "HEAD")
		d.Git("reset", "--quiet", "--hard")
	}
}

// spoil writes one fixable fault into a record, if it has a field for that kind.
func spoil(d *linttest.Dir, random *rand.Rand, file string) {
	front := document.Parse(d.Read(file)).Front
	field := pick(random, slices.DeleteFunc(slices.Clone(front.Items), func(v document.Value) bool {
		return !slices.Contains(strings.Fields("status work_status run created_by_run goal goals evidence checks readings next_move rationale"), v.Key) || v.Unset() || v.Key == "goal" && front.Get("rationale") != nil
	})...)
	items := field.Each()
	var ids []string
	for _, item := range items {
		ids = append(ids, item.Text)
	}
	switch isRun := front.Get("type").Text == "LoopRun"; {
	case field.Key == "next_move" || field.Key == "rationale":
		d.Replace(file, "\n"+field.Key+":", "\n"+strings.ToUpper(field.Key)+":")
	case field.Text == "pass" || field.Text == "achieved": // which --fix never writes
		d.Set(file, "run: "+path.Base(front.Get("run").Text))
	case strings.HasSuffix(field.Key, "status"):
		d.Set(file, field.Key+": "+strings.ToUpper(field.Text))
	case field.Kind == document.Text:
		d.Set(file, field.Key+": "+path.Base(field.Text))
	case len(ids) > 1:
		d.Set(file, field.Key+": "+pick(random, `["`+strings.Join(ids, ",")+`"]`, "["+strings.Join(ids[:len(ids)-1], ", ")+"]"))
	case isRun:
		d.Set(file, field.Key+": "+pick(random, "[]", ids[0]))
	default:
		d.Set(file, field.Key+": "+pick(random, "["+path.Base(ids[0])+"]", path.Base(ids[0])))
	}
}

// TestFixesRestoreTheOriginal shows that fixes converge, add no finding, change no other value and pass --staged.
func TestFixesRestoreTheOriginal(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		random, d := linttest.Random(seed), linttest.NewRepository(t)
		g := linttest.NewGenerator(d, seed).Records(60)
		original, spoiled := map[string]*document.Document{}, map[string]string{}
		for _, file := range g.Paths {
			if original[file] = document.Parse(d.Read(file)); random.IntN(2) == 0 {
				spoil(d, random, file)
			}
			spoiled[file] = restyle(t, d.Read(file), pick(random, styles...))
			d.Write(file, spoiled[file])
		}
		d.Commit()
		if found := d.Check(); len(found) < 10 {
			t.Fatalf("seed %d: too few faults: %v", seed, found)
		}
		patch := d.Run("--diff").Stdout
		d.Want("", "--fix")
		d.Stage().Want("", "--staged")
		for _, file := range g.Paths {
			fixed := document.Parse(d.Read(file))
			if fixed.Front.Canonical() != original[file].Front.Canonical() || fixed.Prose() != original[file].Prose() || strings.Count(fixed.Text, "#") != strings.Count(spoiled[file], "#") ||
				strings.HasPrefix(spoiled[file], "\ufeff") != (strings.HasPrefix(fixed.Text, "\ufeff") && strings.Count(fixed.Text, "\r\n") == strings.Count(fixed.Text, "\n")) {
				t.Fatalf("seed %d:\n%s\nbecame\n%s", seed, spoiled[file], fixed.Text)
			}
		}
		d.Write(".git/patch", patch).Git("apply", "--reverse", ".git/patch")
		if undone := d.Git("diff", "HEAD"); undone != "" {
			t.Fatalf("seed %d: --diff and --fix differ:\n%s", seed, undone)
		}
	}
}
