package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// skillDocument is a SKILL.md.
type skillDocument struct {
	*document.Document
	path string
}

func (d skillDocument) at(key string) lint.Place {
	if value := d.Front.Get(key); value != nil {
		return lint.AtSpan(d.path, key, value.Place())
	}
	return lint.AtSpan(d.path, key, source.LineAt(d.Text, 0))
}

// onSkills runs a check on each SKILL.md whose frontmatter can be read.
func onSkills(check func(skillPass, skillDocument)) func(*lint.RepositoryPass) {
	return onSkillPackages(func(p skillPass, s *skillPackage) {
		if doc := s.doc(); doc != nil && doc.Problem == nil {
			check(p, skillDocument{doc, s.path(discover.SkillFile)})
		}
	})
}

// skillName makes the spellings of a name equal, as on a file system that decomposes accents.
func skillName(text string) string { return norm.NFKC.String(strings.TrimSpace(text)) }

// skillNameFault says what is wrong with a name; "" if nothing.
func skillNameFault(name string) string {
	const longest = 64
	foreign := strings.IndexFunc(name, func(r rune) bool {
		return r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	switch {
	case foreign >= 0:
		r, _ := utf8.DecodeRuneInString(name[foreign:])
		return "holds " + quote(string(r))
	case name != strings.ToLower(name):
		return "has upper-case letters"
	case strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-"):
		return "starts or ends with a hyphen"
	case strings.Contains(name, "--"):
		return "has two hyphens in a row"
	case utf8.RuneCountInString(name) > longest:
		return fmt.Sprintf("has %d characters", utf8.RuneCountInString(name))
	default:
		return ""
	}
}

var _ = register(lint.Rule{
	ID: "skill/frontmatter", Severity: lint.Error,
	Summary: "A `SKILL.md` has no valid frontmatter, no description, or a malformed name.",
	Reason: "An agent picks a skill by its name and description, and does not load one whose frontmatter it cannot read. " +
		"A name has up to 64 lower-case letters, digits and single hyphens. Unknown keys are fine.",
	OnRepository: onSkillPackages(func(p skillPass, s *skillPackage) {
		d := skillDocument{s.doc(), s.path(discover.SkillFile)}
		if d.Document == nil {
			return
		}
		if p.checked(d.path); d.Problem != nil {
			p.report(unreadableSkill(d))
			return
		}
		for _, key := range []string{"name", "description", "compatibility"} {
			if value := d.Front.Get(key); value.Is(document.List) || value.Is(document.Map) {
				p.report(lint.Finding{Place: d.at(key), Message: key + " is " + value.Shape() + ", not text", Help: "write it as one text, in quotes if it starts with a bracket or holds `: `"})
			}
		}
		if d.Front.Get("description").Blank() {
			p.report(lint.Finding{Place: d.at("description"), Message: "the skill has no description", Help: "add a `description` that says what the skill does and when to use it"})
		}
		name := skillName(d.Front.Get("name").String())
		if fault := skillNameFault(name); fault != "" {
			finding := lint.Finding{Place: d.at("name"), Value: name, Message: "the name " + quote(name) + " " + fault, Help: "use up to 64 lower-case letters, digits and single hyphens"}
			if folder := skillName(source.Base(s.dir)); folder != "" && skillNameFault(folder) == "" {
				finding.Help += ", as its folder does: " + quote(folder)
			}
			p.report(finding)
		}
	}),
})

func unreadableSkill(d skillDocument) lint.Finding {
	finding := forge.Unreadable(d.Text, d.Problem).Finding(d.path)
	// The reader's words are those for a document of a bundle.
	finding.Message = strings.ReplaceAll(finding.Message, "OKF", "a skill loader")
	if d.Problem.Kind == document.Absent {
		finding.Help = "start it with a `---` line, `name: ...`, `description: ...` and another `---` line"
	}
	finding.Topic = unreadableTopic(d.path)
	return finding
}

// skillNameTopic lets forge/package speak for skill/name.
func skillNameTopic(path string) lint.Topic { return lint.Topic{Path: path, Name: "name"} }

var _ = register(lint.Rule{
	ID: "skill/name", Severity: lint.Warning,
	Summary: "A skill's name is missing, or differs from its folder.",
	Reason:  "The Agent Skills specification requires both to be the same. Some agents go by the folder and others by the field, so the skill has two names.",
	OnRepository: onSkills(func(p skillPass, d skillDocument) {
		value, folder := d.Front.Get("name"), source.Base(source.Parent(d.path))
		name := skillName(value.String())
		finding := lint.Finding{Place: d.at("name"), Value: name, Topic: skillNameTopic(d.path)}
		switch {
		case value.Blank():
			finding.Message, finding.Help = "the skill has no name", "add a `name` that is the same as its folder's"
			if folder != "" && skillNameFault(folder) == "" {
				finding.Help = "add `name: " + folder + "`"
			}
		// The top of a repository has whatever name its clone was given.
		case folder == "" || name == "" || name == skillName(folder) || skillNameFault(name) != "":
			return
		default:
			finding.Message, finding.Help = "the skill is named "+quote(name)+", but its folder is "+quote(folder), "rename one of them"
		}
		p.report(finding)
	}),
})

var _ = register(lint.Rule{
	ID: "skill/size", Severity: lint.Warning,
	Summary: "A skill's description is over 1,024 characters, its compatibility over 500, or its body over 500 lines.",
	Reason:  "Every description is in the agent's context at all times, and the whole body once the skill is used. Some agents cut or refuse a longer description.",
	OnRepository: onSkills(func(p skillPass, d skillDocument) {
		for key, most := range map[string]int{"description": 1024, "compatibility": 500} {
			if length := utf8.RuneCountInString(strings.TrimSpace(d.Front.Get(key).String())); length > most {
				p.report(lint.Finding{Place: d.at(key), Message: fmt.Sprintf("the %s has %d characters, and the limit is %d", key, length, most), Help: "move the detail into the body"})
			}
		}
		const mostLines = 500
		if length := forge.BodyLines(d.Document); length > mostLines {
			lines := source.NewLines(d.Text)
			firstOver := lines.Line(lines.Position(d.BodyStart).Line + mostLines)
			p.report(lint.Finding{
				Place: lint.AtSpan(d.path, "body", firstOver), Message: fmt.Sprintf("the body has %d lines, and the limit is %d", length, mostLines),
				Help: "move the detail into files under references/, and link to them",
			})
		}
	}),
})

// longestPath is what file systems allow. Looking a path up takes time for each of its folders.
const longestPath = 4096

var skillFolders = []string{discover.ReferencesFolder, "scripts", "assets"}

// missingSkillFile returns the file of the package that a link names, if that is not there.
func missingSkillFile(files *source.Snapshot, dir, destination string) (target string, missing bool) {
	path, _ := bundle.SplitDestination(destination)
	isTemplate := strings.ContainsAny(path, "{}<>*$…") || strings.HasSuffix(path, "...")
	if !bundle.IsLocal(destination) || strings.HasPrefix(path, "/") || isTemplate || len(path) > longestPath {
		return "", false
	}
	target = source.Join(dir, path)
	inPackage := slices.ContainsFunc(skillFolders, func(folder string) bool { return source.Within(target, source.Join(dir, folder)) })
	withoutLine, _, _ := strings.Cut(path, ":")
	return target, inPackage && !files.Exists(target) && !files.Exists(source.Join(dir, withoutLine))
}

var _ = register(lint.Rule{
	ID: "skill/link", Severity: lint.Error,
	Summary: "A link of a `SKILL.md` into its `references/`, `scripts/` or `assets/` names no file. Letter case counts.",
	Reason:  "The skill sends the agent to a part of itself that is not there. Other links, and paths in code, are not checked: they are often examples.",
	Hides:   []string{"link/broken"},
	OnRepository: onSkills(func(p skillPass, d skillDocument) {
		dir, outline := source.Parent(d.path), d.Outline()
		mayBeBroken := slices.ContainsFunc(outline.Links, func(link string) bool {
			_, missing := missingSkillFile(p.Files, dir, link)
			return missing
		})
		if !mayBeBroken && !outline.LacksLinks {
			return
		}
		if problem := d.Markdown().OverLimit; problem != nil {
			finding := problemFinding(d.path, problem)
			finding.Message = "the links were not checked: " + finding.Message
			p.report(finding)
			return
		}
		for _, link := range d.Markdown().Links {
			target, missing := missingSkillFile(p.Files, dir, link.Text)
			if !missing {
				continue
			}
			finding := lint.Finding{
				Place: lint.AtSpan(d.path, "link", link.Span), Value: link.Text,
				Message: "the link to " + quote(link.Text) + " names no file of the skill", Help: "correct the path, or add " + lint.Shorten(target),
			}
			const mostCompared, mostSlips = 256, 2
			var names []string
			for _, entry := range p.Files.List(source.Parent(target)) {
				if names = append(names, source.Base(entry.Path)); len(names) == mostCompared {
					break
				}
			}
			if nearest, found := suggest.Nearest(source.Base(target), names, mostSlips); found {
				finding.Help = didYouMean(source.Relative(source.Join(source.Parent(target), nearest), dir))
			}
			finding.Topic = linkTopic(d.path, link.Text)
			p.report(finding)
		}
	}),
})
