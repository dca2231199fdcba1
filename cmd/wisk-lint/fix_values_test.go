package main_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// --fix turns misfenced into wellFenced.
const (
	wellFenced = "---\ntype: Note\n---\n"
	misfenced  = "\n" + wellFenced
)

// smallBundle returns a repository with a bundle in kb/ that has only its index.
func smallBundle(t *testing.T, initFlags ...string) *linttest.Dir {
	return linttest.NewRepository(t, initFlags...).Write("kb/index.md", record(`okf_version: "0.2"`)+"# Index\n")
}

func mustHold(d *linttest.Dir, path, want string) {
	d.Helper()
	if got := d.Read(path); got != want {
		d.Errorf("%s holds %.300q, want %.300q", path, got, want)
	}
}

// mustFix runs --fix once on a file for each key, which has to become its value. "" means that it stays.
func mustFix(d *linttest.Dir, cases map[string]string) {
	d.Helper()
	wants := map[string]string{}
	for before, after := range cases {
		path := fmt.Sprintf("kb/case-%d.md", len(wants))
		d.Write(path, before)
		wants[path] = after
		if after == "" {
			wants[path] = before
		}
	}
	d.Run("--fix")
	for path, want := range wants {
		mustHold(d, path, want)
	}
}

func TestConversionKeepsEveryValueOrDoesNothing(t *testing.T) {
	t.Parallel()
	cases := map[string]string{"{\n\"type\": \"A\"\n}\n\nBody": "---\ntype: \"A\"\n---\n\nBody", "{\n} text\n": ""}
	add := func(fence, fields, converted string) {
		if converted != "" {
			converted = record(converted)
		}
		cases[fence+"\n"+fields+"\n"+fence+"\n"] = converted
	}
	for _, c := range [][2]string{
		{"d = 2026-01-05\nat = 2026-01-05T10:30:00", "d: 2026-01-05\nat: 2026-01-05T10:30:00"},
		{"at = 2026-01-05 10:30:00.120+00:00", "at: 2026-01-05 10:30:00.120+00:00"},
		{"a = 9007199254740993\nb = 1.0\nc = -0.25", "a: 9007199254740993\nb: 1.0\nc: -0.25"},
		{"on = 'a # b'\n1 = true\n\"#\" = []", "\"on\": \"a # b\"\n\"1\": true\n\"#\": []"},
		{"z.y = 1\n[[l]]\na = 1\n[l.t]\nb = 2\n[[l]]", `z: {"y": 1}` + "\n" + `l: [{"a": 1, "t": {"b": 2}}, {}]`},
		{"a = 1.1\nb = 1.10"}, {"a = 16\nb = 0x10"}, {"a = 1_000"}, {"a = 1e3"}, {"a = inf"}, {"a = nan"},
		{"a = 0.12345678901234567890123"}, {"a = 99999999999999999999"}, {"a = 10:30:00"}, {"a = 2026-01-05t10:30:00z"},
		{"a = 1\na = 2"}, {`a = "\ud83d"`}, {`a = "\u0023" # gone`}, {"a = [\n1, # gone\n]"}, {"# gone\na = 1"},
	} {
		add("+++", c[0], c[1])
	}
	for _, c := range [][2]string{
		{`{"a:": "\ud83d\ude00:", "b": null, "c": 9007199254740993}`, "\"a:\": \"😀:\"\nb: null\nc: 9007199254740993"},
		{`{"a": 1, "a": 2}`}, {`{"a": [{"b": 1, "\u0062": "\u003a"}]}`}, {`{"a": "\ud83d"}`}, {`{"\udc00": 1}`},
		{`{"a": 1e400}`}, {`{"a": 123456789012345678901234567890}`}, {`{"a": -0}`}, {`[1]`}, {`null`},
		{`{"` + strings.Repeat("k", 2000) + `": 1}`},
	} {
		add(";;;", c[0], c[1])
	}
	mustFix(smallBundle(t), cases)
}

func TestALinkFixReadsEscapes(t *testing.T) {
	t.Parallel()
	d := smallBundle(t)
	for _, name := range []string{"b", "a_b", "q&a", "x (1)", "c#"} {
		d.Write("kb/"+name+".md", wellFenced)
	}
	cases := map[string]string{}
	for before, after := range map[string]string{
		`[f](B&#46;md)`:             `[f](b.md)`,
		`[f](B&#x2E;md#top "t")`:    `[f](b.md#top "t")`,
		`[f](B&period;md&num;top)`:  `[f](b.md&num;top)`,
		`[f](B.md&#35;top)`:         `[f](b.md&#35;top)`,
		`[f](B.md\#top)`:            `[f](b.md\#top)`,
		`[f](A\_B.md?x=1&amp;y=\_)`: `[f](a_b.md?x=1&amp;y=\_)`,
		`[f](Q&amp;A.md)`:           `[f](q%26a.md)`,
		`[f](<X \(1\).md>)`:         `[f](<x%20%281%29.md>)`,
		`[f](C%23.md)`:              `[f](c%23.md)`,
		`[f](&#46;/B.md)`:           `[f](./b.md)`,
		"[f]\n\n[f]: B&#46;md":      "[f]\n\n[f]: b.md",
	} {
		cases[wellFenced+before+"\n"] = wellFenced + after + "\n"
	}
	mustFix(d, cases)
	d.Want("")
}

// Values as each language writes them, some of which no fix can keep.
var (
	sharedValues = []string{
		`"plain"`, `""`, `" a: b # c "`, `"null"`, `"1.10"`, `"q\"\\"`, `"\u0000\u001b\t\n"`, `"\u0085\u2028\ufeff"`,
		`"日付 😀"`, `"---"`, "true", "0", "-7", "9007199254740993", "1.5", "1.0", "1.10", "1e3", "[]", "{}",
	}
	tomlValues = []string{
		"2026-01-05", "2026-01-05T10:30:00", "2026-01-05T10:30:00.5+02:00", "10:30:00", "0o17", "1_0", "-inf",
		`'C:\dir'`, "\"\"\"\nline\n---\n\"\"\"", `{a.b = 1, "c d" = "e"}`,
	}
	jsonValues = []string{"null", `"\/\ud83d\ude00"`, `{"<<": {"a": 1}}`, `{"1": [null]}`}
	yamlValues = []string{
		"plain words", "'it''s'", "~", "0o17", "2026-01-05", "|\n  one\n\n  ---\n  two", ">-\n  folded\n  text",
		"\n  - a\n  - b: c", "[a, {b: c}] # remark", "!!str 1", "two\n  lines",
	}
	oddKeys = []string{"a", "b-c", "true", "null", "1", "2026-01-05", "x y", "é", "<<", "#"}
)

// sample is a file with faults that have fixes, and what it has to say afterwards.
type sample struct {
	text, body string
	fields     map[string]any
	// mayStay is set if the right result may be no fix.
	mayStay bool
}

func randomFields(random *rand.Rand, format string, own []string) []string {
	fields := []string{fmt.Sprintf(format, "type", `"Note"`)}
	for _, i := range random.Perm(len(oddKeys))[:3] {
		value := pick(random, pick(random, sharedValues, own)...)
		if !strings.Contains(format, ": ") && random.IntN(4) == 0 {
			value = "[" + value + ", " + pick(random, sharedValues...) + "]"
		}
		fields = append(fields, fmt.Sprintf(format, oddKeys[i], value))
	}
	return fields
}

func randomSample(d *linttest.Dir, random *rand.Rand) sample {
	var s sample
	switch random.IntN(3) {
	case 0:
		block := strings.Join(randomFields(random, `"%s" = %s`, tomlValues), "\n")
		d.OK(toml.Unmarshal([]byte(block), &s.fields))
		s.text, s.mayStay = "+++\n"+block+"\n+++\n", true
	case 1:
		block := "{\n" + strings.Join(randomFields(random, `"%s":%s`, jsonValues), ",\n") + "\n}"
		decoder := json.NewDecoder(strings.NewReader(block))
		decoder.UseNumber()
		d.OK(decoder.Decode(&s.fields))
		s.text, s.mayStay = pick(random, block+"\n", ";;;\n"+block+"\n;;;\n"), true
	default:
		fields := randomFields(random, `"%s": %s`, yamlValues)
		d.OK(yaml.Unmarshal([]byte(strings.Join(fields, "\n")+"\n"), &s.fields))
		title := pick(random, "Two steps: plan", `C:\dir: "quoted"`, "日付: it's")
		resource := pick(random, "B.md", `"B.md"`, "'B.md' # remark", ">-\n  B.md")
		s.fields["title"], s.fields["resource"] = title, "b.md"
		s.text = pick(random, "", "\n") + record(append(fields, "title: "+title, "resource: "+resource)...)
	}
	const body = "`[code](B.md)`  \n%s\n\n+++\n---\nNo line end"
	link := pick(random, "[a](%s)", "![a](<%s> 't')", "> - [a](%s#top)", "| a |\n|---|\n| \\| [a](%s) |")
	s.text += fmt.Sprintf(body, fmt.Sprintf(link, pick(random, "B.md", "B&#46;md", `B\.md`, "%42.md")))
	s.body = fmt.Sprintf(body, fmt.Sprintf(link, "b.md"))
	return s
}

// comparableValue gives one form to what the decoders of the three languages return.
func comparableValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key := range value {
			value[key] = comparableValue(value[key])
		}
	case []any:
		for i := range value {
			value[i] = comparableValue(value[i])
		}
	case int:
		return int64(value)
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		number, _ := value.Float64()
		return number
	case toml.LocalDate:
		return comparableValue(value.AsTime(time.UTC))
	case toml.LocalDateTime:
		return value.String() // yaml.v3 leaves a time without a zone as text
	case time.Time:
		return [1]string{value.Format(time.RFC3339Nano)}
	}
	return value
}

func TestAFixKeepsEveryOtherValue(t *testing.T) {
	t.Parallel()
	d := smallBundle(t).Write("kb/b.md", wellFenced)
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]sample, 900)
	// Each sample is saved in one of these ways, which a fix has to keep.
	saved := func(i int, text string) string {
		lineEnd, start := []string{"\n", "\r\n"}[i%2], []string{"", "", "\ufeff"}[i%3]
		return start + strings.ReplaceAll(text, "\n", lineEnd)
	}
	for i := range samples {
		samples[i] = randomSample(d, random)
		d.Write(fmt.Sprintf("kb/%d.md", i), saved(i, samples[i].text))
	}
	d.Run("--fix")

	converted := 0
	for i, s := range samples {
		got := d.Read(fmt.Sprintf("kb/%d.md", i))
		text := strings.ReplaceAll(strings.TrimPrefix(got, "\ufeff"), "\r\n", "\n")
		if s.mayStay && !strings.HasPrefix(text, "---\n") {
			mustHold(d, fmt.Sprintf("kb/%d.md", i), saved(i, s.text))
			continue
		}
		if s.mayStay {
			converted++
		}
		front, body, _ := strings.Cut(text, "\n---\n")
		var fields map[string]any
		err := yaml.Unmarshal([]byte(front+"\n"), &fields)
		sameFields := err == nil && reflect.DeepEqual(comparableValue(fields), comparableValue(s.fields))
		if !sameFields || body != s.body || got != saved(i, text) {
			t.Fatalf("%q\nbecame\n%q\nwhich reads as\n%#v (%v), not\n%#v", saved(i, s.text), got, fields, err, s.fields)
		}
	}
	if converted < len(samples)/3 {
		t.Errorf("only %d files were converted", converted)
	}
}
