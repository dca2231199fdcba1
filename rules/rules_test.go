package rules_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/rules"
)

func TestMain(m *testing.M) { linttest.Main(m) }

func apply(d *linttest.Dir, archive *txtar.Archive, side string) (steps int) {
	for _, file := range archive.Files {
		words, content := append(strings.Fields(file.Name), "", ""), string(file.Data)
		if words[0] != side {
			continue
		}
		if strings.Contains(content, "<commit>") {
			content = strings.ReplaceAll(content, "<commit>", d.Git("rev-parse", "HEAD"))
		}
		switch steps++; words[2] {
		case "set":
			d.Set(words[1], strings.Split(strings.TrimSpace(content), "\n")...)
		case "body":
			d.SetBody(words[1], content)
		case "delete":
			d.Remove(words[1])
		default:
			d.Write(words[1], content)
		}
	}
	return steps
}

// TestCases runs each rule's case. Its "given" steps are committed on top of the example bundle. Its "wrong" steps
// must then give the findings in "want", that rule's among them, and its "right" steps none at all.
// In a step, "<commit>" stands for the id of HEAD.
// A "flags" section replaces the arguments, which are --staged for history/ rules and none for the others.
func TestCases(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			path := "rules/testdata/" + rule.ID + ".txtar"
			archive, err := txtar.ParseFile(filepath.Join(linttest.Root(), path))
			if err != nil {
				t.Fatal(err)
			}
			var flags []string
			if at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "flags" }); at >= 0 {
				flags = strings.Fields(string(archive.Files[at].Data))
			} else if rule.Family() == "history" {
				flags = []string{"--staged"}
			}
			d := linttest.Example(t)
			apply(d, archive, "given")
			d.Commit()
			if apply(d, archive, "right") == 0 {
				t.Fatal("the case has no right example")
			}
			d.Stage().Want("", flags...)

			d.Git("reset", "--quiet", "--hard")
			apply(d, archive, "wrong")
			want := wrongSide(d.Stage(), rule, flags)
			archive.Files = append(slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" }), txtar.File{Name: "want", Data: []byte(want)})
			linttest.Golden(t, path, string(txtar.Format(archive)))
		})
	}
}

func wrongSide(d *linttest.Dir, rule *lint.Rule, flags []string) (want string) {
	findings := d.Check(flags...)
	at := slices.IndexFunc(findings, func(f linttest.Finding) bool { return f.Rule == rule.ID })
	if at < 0 || findings[at].Severity != rule.Severity.String() || findings[at].Help == "" || findings[at].Fixable != (rule.Fix != "") {
		d.Fatalf("want a %s of the rule with help, and a fix exactly if the rule has one; got:\n%v", rule.Severity, findings)
	}
	for _, finding := range findings {
		want += finding.String() + "  fingerprint: " + finding.Fingerprint + "\n" // a change here would void users' baselines
	}
	if rule.Fix == "" {
		return want
	}
	d.Want("", append(slices.Clip(flags), "--fix")...)
	for line := range strings.Lines(d.Git("diff", "--unified=0") + "\n") {
		if line[0] == '+' && !strings.HasPrefix(line, "+++") {
			want += "  fixed: " + line[1:]
		}
	}
	return want
}

func TestManualIsCurrent(t *testing.T) { linttest.Golden(t, "docs/rules.md", rules.Manual()) }

func TestRulesAreWellFormed(t *testing.T) {
	patterns := rules.All().Patterns()
	for i, rule := range rules.All() {
		const longestSARIFDescription = 1024
		if rule.Summary == "" || rule.Reason == "" || len(rule.Summary+rule.Reason) >= longestSARIFDescription || slices.Index(patterns, rule.ID) != i {
			t.Errorf("%s needs an id of its own, and a summary and a reason that fit into SARIF", rule.ID)
		}
		for _, hidden := range rule.Hides {
			if !slices.Contains(patterns, hidden) {
				t.Errorf("%s hides the unknown rule %s", rule.ID, hidden)
			}
		}
	}
}
