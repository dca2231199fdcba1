package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// plainVersion drops what a version's folder is named without.
func plainVersion(version string) string {
	version, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(version), "v"), "+")
	return version
}

func looksLikeVersion(name string) bool {
	major, _, dotted := strings.Cut(plainVersion(name), ".")
	_, err := strconv.ParseUint(major, 10, 64)
	return dotted && err == nil
}

// versionFolders takes a package at <group>/<version>/<name> apart. version is "" for any other layout.
func versionFolders(dir string) (group, version string) {
	parent := source.Parent(dir)
	if looksLikeVersion(source.Base(parent)) && source.Base(source.Parent(parent)) == source.Base(dir) {
		return source.Parent(parent), source.Base(parent)
	}
	return "", ""
}

// compareVersionFolders orders the folders of a skill's versions. Of 1.0 and 1.0.0, the longer is the later.
func compareVersionFolders(a, b string) int {
	a, b = plainVersion(a), plainVersion(b)
	return cmp.Or(bundle.CompareVersions(a, b), len(a)-len(b))
}

const shortestCommitID = 7

// commitID returns the id in a source_commit field; "" if it holds something else, such as null or a branch.
func commitID(value *document.Value) string {
	id := strings.ToLower(value.String())
	if len(id) >= shortestCommitID && strings.Trim(id, "0123456789abcdef") == "" {
		return id
	}
	return ""
}

// provenanceMap is a provenance-map.json, with the package that it describes if that can be found.
type provenanceMap struct {
	*jsonFile
	owner *skillPackage
}

var provenanceMaps = lint.Share(func(p *lint.Repository) []provenanceMap {
	scope := sharedSkillScope.Of(p)
	isOtherFile := func(path string) bool { return source.Base(path) != forge.ProvenanceFile }
	paths := slices.DeleteFunc(slices.Clone(scope.paths), isOtherFile)
	byName := sync.OnceValue(func() map[string][]*skillPackage {
		byName := map[string][]*skillPackage{}
		for _, s := range scope.packages {
			if s.metadata() != nil {
				_, version := versionFolders(s.dir)
				key := source.Join(source.Base(s.dir), version)
				byName[key] = append(byName[key], s)
			}
		}
		return byName
	})
	return slices.DeleteFunc(parallel.Map(paths, func(path string) provenanceMap {
		file, owner := readJSONFile(p.Files, path), ownerOfMap(p, path, byName)
		isOurs := forge.HasKeys(file.root, "skill_name", "entries")
		if file.root == nil {
			isOurs = owner != nil || forge.Mentions(file.text, "skill_name")
		}
		if !isOurs {
			return provenanceMap{}
		}
		return provenanceMap{file, owner}
	}), func(m provenanceMap) bool { return m.jsonFile == nil })
})

// ownerOfMap looks beside a map, then where the project keeps its skills, then for the only package of that name
// and version.
func ownerOfMap(p *lint.Repository, path string, byName func() map[string][]*skillPackage) *skillPackage {
	dir := source.Parent(path)
	name, key := source.Base(dir), source.Base(dir)
	expected := key
	if looksLikeVersion(name) {
		name = source.Base(source.Parent(dir))
		key = source.Join(name, key)
		expected = source.Join(key, name)
	}
	for _, candidate := range []string{dir, source.Join(forge.ProjectOf(p.Files, path).Skills, expected)} {
		s := cmp.Or(sharedSkillScope.Of(p).byDir[candidate], newSkillPackage(p.Files, candidate))
		if s.metadata() != nil {
			return s
		}
	}
	if same := byName()[key]; len(same) == 1 {
		return same[0]
	}
	return nil
}

// statement is one place that gives a package's name or version.
type statement struct {
	lint.Place
	// origin is the file or folder that says so.
	origin lint.Phrase
	value  string
}

type statements []statement

func (ss *statements) add(path, key string, value *document.Value) {
	if value.Is(document.Text) && !value.Blank() {
		origin := lint.Phrase{Text: source.Base(path), Code: source.Base(path)}
		*ss = append(*ss, statement{lint.AtSpan(path, key, value.Span), origin, value.Text})
	}
}

var snippetHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[([^\s\]]+) v([^\s\]]+)\]`) })

// packageStatements collects what a package says of itself, its metadata first.
func packageStatements(s *skillPackage) (names, versions statements) {
	metadata := s.metadata()
	names.add(metadata.path, "name", metadata.root.Get("name"))
	versions.add(metadata.path, "version", metadata.root.Get("version"))
	if doc, path := s.doc(), s.path(discover.SkillFile); doc != nil {
		if name := doc.Front.Get("name"); skillNameFault(skillName(name.String())) == "" {
			names.add(path, "name", name)
		}
		versions.add(path, "version", cmp.Or(doc.Front.Get("version"), doc.Front.Get("metadata").Get("version")))
	}
	// A folder has no line to show, so the last field that should agree with it stands in.
	if len(names) > 0 && s.dir != "" {
		origin := lint.Phrase{Text: "the folder", Code: "the folder"}
		names = append(names, statement{names[len(names)-1].Place, origin, source.Base(s.dir)})
	}
	if _, version := versionFolders(s.dir); len(versions) > 0 && version != "" {
		origin := lint.Phrase{Text: "the version folder", Code: "the version folder"}
		versions = append(versions, statement{versions[0].Place, origin, version})
	}
	path := s.path(forge.SnippetFile)
	text, _ := s.files.ReadPath(path) // see snippetProblem
	line := source.LineAt(text, 0)
	if match := snippetHeader().FindStringSubmatchIndex(line.Of(text)); match != nil {
		group := func(number int) *document.Value {
			span := source.Span{Start: line.Start + match[2*number], End: line.Start + match[2*number+1]}
			return &document.Value{Kind: document.Text, Text: span.Of(text), Span: span}
		}
		names.add(path, "name", group(1))
		versions.add(path, "version", group(2))
	}
	return names, versions
}

// prevailing returns the first statement of the value that most of them give.
func (ss statements) prevailing(plain func(string) string) statement {
	votes := map[string]int{}
	for _, s := range ss {
		votes[plain(s.value)]++
	}
	return slices.MaxFunc(ss, func(a, b statement) int { return votes[plain(a.value)] - votes[plain(b.value)] })
}

func reportDissent(p skillPass, what string, dissent, agreed statement) {
	finding := lint.Finding{
		Place: dissent.Place,
		Value: dissent.origin.Code + " " + dissent.value + " " + agreed.value,
		Message: dissent.origin.Text + " gives the " + what + " " + quote(dissent.value) +
			", but " + agreed.origin.Text + " gives " + quote(agreed.value),
		Help: "make them agree; if the skill was renamed or updated by hand, let Skill Forge do that",
	}
	if what == "name" {
		finding.Topic = skillNameTopic(dissent.Path)
	}
	if agreed.Path != dissent.Path {
		finding.Related = []lint.Related{{Place: agreed.Place, Message: "the other " + what}}
	}
	p.report(finding)
}

func (ss statements) reconcile(p skillPass, what string, plain func(string) string) {
	if len(ss) == 0 {
		return
	}
	agreed := ss.prevailing(plain)
	reported := map[lint.Place]bool{}
	for _, s := range ss {
		if plain(s.value) != plain(agreed.value) && !reported[s.Place] {
			reported[s.Place] = true
			reportDissent(p, what, s, agreed)
		}
	}
}

func checkForgedPackage(p skillPass, s *skillPackage) {
	metadata := s.metadata()
	if metadata == nil {
		return
	}
	p.checked(metadata.path)
	p.checked(s.path(forge.SnippetFile))
	if metadata.problem != nil {
		p.report(forge.Unreadable(metadata.text, metadata.problem).Finding(metadata.path))
		return
	}
	if text, problem := snippetProblem(s); problem != nil {
		p.report(forge.Unreadable(text, problem).Finding(s.path(forge.SnippetFile)))
	}
	names, versions := packageStatements(s)
	names.reconcile(p, "name", skillName)
	versions.reconcile(p, "version", plainVersion)
}

// reportUnreadableSettings explains why a map's package was not found, if the settings are the cause.
func reportUnreadableSettings(p skillPass, m provenanceMap) {
	problem := forge.ProjectOf(p.Files, m.path).Problem
	if problem == nil {
		return
	}
	p.report(lint.Finding{
		Place: lint.AtSpan(m.path, "settings", m.root.Get("skill_name").Span), AtMost: lint.Warning,
		Message: "the map was not compared with its skill, since the settings cannot be read: " + problem.Message,
		Help:    "in " + forge.SettingsFile + ", " + problem.Help,
	})
}

// snippetProblem returns what keeps a package's snippet from being read, or nil. It need not have one.
func snippetProblem(s *skillPackage) (text string, problem *document.Problem) {
	if !s.has(forge.SnippetFile) {
		return "", nil
	}
	text, err := s.files.ReadPath(s.path(forge.SnippetFile))
	if err != nil {
		return text, document.Load(text, err).Problem
	}
	return text, document.EncodingProblem(text)
}

func checkProvenanceMap(p skillPass, m provenanceMap) {
	p.checked(m.path)
	if m.problem != nil {
		p.report(forge.Unreadable(m.text, m.problem).Finding(m.path))
		return
	}
	if m.owner == nil {
		reportUnreadableSettings(p, m)
		return
	}
	if m.owner.metadata().problem != nil {
		return
	}
	var own, commits statements
	own.add(m.path, "skill_name", m.root.Get("skill_name"))
	names, _ := packageStatements(m.owner)
	if len(own) > 0 && len(names) > 0 && skillName(own[0].value) != skillName(names.prevailing(skillName).value) {
		reportDissent(p, "name", own[0], names.prevailing(skillName))
	}
	const key = "source_commit"
	metadata := m.owner.metadata()
	// Either may be abbreviated.
	a, b := commitID(m.root.Get(key)), commitID(metadata.root.Get(key))
	if !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a) {
		commits.add(m.path, key, m.root.Get(key))
		commits.add(metadata.path, key, metadata.root.Get(key))
		reportDissent(p, "commit", commits[0], commits[1])
	}
}

var _ = register(lint.Rule{
	ID: "forge/package", Severity: lint.Error,
	Summary: "A generated skill's name, version or commit disagree across its `SKILL.md`, " +
		"metadata, snippet, folder and provenance map; or one of its JSON files does not parse.",
	Reason: "Each workflow of Skill Forge reads another of these files, so an audit, an update or an export " +
		"would work on the wrong version. The value that most of them give is taken to be right.",
	Hides: []string{"skill/name"},
	OnRepository: onSkillFiles(func(p skillPass) {
		lint.VisitAll(p.packages, func(s *skillPackage) { checkForgedPackage(p, s) })
		maps := provenanceMaps.Of(p.Repository)
		lint.VisitAll(maps, func(m provenanceMap) { checkProvenanceMap(p, m) })
	}),
})
