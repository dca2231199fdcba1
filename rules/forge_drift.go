package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// citedFile is a source file as a skill saw it, beside what it is now.
type citedFile struct {
	path   string
	isGone bool
	// unread is why one of the two versions cannot be read.
	unread error
	was    []string
	// changed holds the numbers of the old lines that differ now.
	changed []int
	// lineOf maps a text to the line that holds it now; to 0 if several do.
	lineOf map[string]int
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func compareCitedFile(then, now *source.Snapshot, path string) *citedFile {
	file := &citedFile{path: path, isGone: !now.Exists(path), lineOf: map[string]int{}}
	if file.isGone || isSameEntry(then, now, path) {
		return file
	}
	before, errBefore := then.ReadPath(path)
	after, errAfter := now.ReadPath(path)
	file.unread = cmp.Or(errBefore, errAfter)
	if file.unread != nil || before == after {
		return file
	}
	file.was = trimmedLines(before)
	lines := trimmedLines(after)
	for at, line := range file.was {
		if at >= len(lines) || lines[at] != line {
			file.changed = append(file.changed, at+1)
		}
	}
	for at, line := range lines {
		if _, repeated := file.lineOf[line]; repeated {
			at = -1
		}
		file.lineOf[line] = at + 1
	}
	return file
}

var filesAtCommit = lint.ShareByKey(func(r *lint.Repository, id string) *source.Snapshot { return r.Git.AtCommit(id) })

type fileAtCommit struct{ id, path string }

var citedFiles = lint.ShareByKey(func(r *lint.Repository, cited fileAtCommit) *citedFile {
	return compareCitedFile(filesAtCommit.Of(r, cited.id), r.Files, cited.path)
})

// pinnedSource is the commit that a skill was made from.
type pinnedSource struct {
	skillPass
	id    string
	files *source.Snapshot
	// roots are the folders from which a cited path may start.
	roots []string
}

// pinnedSourceOf returns nil if a file names no commit. It also does if the commit is not at hand, and says so.
func pinnedSourceOf(p skillPass, file *jsonFile, owner *skillPackage) *pinnedSource {
	id := commitID(file.root.Get("source_commit"))
	if id == "" {
		return nil
	}
	files := filesAtCommit.Of(p.Repository, id)
	if files == nil {
		p.report(missingCommit(file, id))
		return nil
	}
	pinned := &pinnedSource{p, id, files, []string{""}}
	if owner != nil {
		pinned.roots = append(pinned.roots, owner.metadata().root.Get("source_root").String())
	}
	return pinned
}

func missingCommit(file *jsonFile, id string) lint.Finding {
	const key = "source_commit"
	short := id[:shortestCommitID]
	return lint.Finding{
		Place: lint.AtSpan(file.path, key, file.root.Get(key).Span), Value: id, AtMost: lint.Note,
		Topic:   lint.Topic{Name: short},
		Message: "drift was not checked: the commit " + short + " is not in this clone",
		Help:    "in a shallow clone, run `git fetch --unshallow`; another project's commit needs nothing",
	}
}

func (s *pinnedSource) check(place lint.Place, cited string, first, last int) {
	at := slices.IndexFunc(s.roots, func(root string) bool {
		return len(root)+len(cited) <= source.LongestPath && s.files.Is(source.Join(root, cited), source.File)
	})
	if at < 0 || first <= 0 {
		return // an abbreviation, or a file of another repository
	}
	path := source.Join(s.roots[at], cited)
	file := citedFiles.Of(s.Repository, fileAtCommit{s.id, path})
	commit := s.id[:shortestCommitID] // a map and its metadata may abbreviate it differently
	const since = " since the skill's source_commit"
	finding := lint.Finding{
		Place: place, Value: path + ":" + strconv.Itoa(first), Topic: lint.Topic{Path: path, Name: commit},
		Help: "update the skill from the current source (`maintain <skill>`)",
	}
	switch next, _ := slices.BinarySearch(file.changed, first); {
	case file.isGone:
		finding.Message = "the cited file " + quote(path) + " was deleted or moved" + since
	case file.unread != nil:
		finding.Message = "drift in " + quote(path) + " was not checked: " + file.unread.Error()
		finding.Help, finding.AtMost = "compare the cited lines yourself", lint.Note
	case next == len(file.changed) || file.changed[next] > last:
		return
	default:
		line := file.changed[next]
		finding.Message = fmt.Sprintf("line %d of %s has changed%s", line, quote(path), since)
		finding.Topic.Name += finding.Value
		if moved := file.lineOf[file.was[line-1]]; moved > 0 && file.was[line-1] != "" {
			finding.Help = fmt.Sprintf("its text is now on line %d; %s", moved, finding.Help)
		}
	}
	s.report(finding)
}

var _ = register(lint.Rule{
	ID: "forge/provenance-drift", Severity: lint.Warning, Folds: "also named here",
	Summary: "A line that a skill or its provenance map cites differs between `source_commit` and now. " +
		"If the clone lacks that commit, one note says that nothing was compared.",
	Reason: "The skill describes code that has changed or moved, and its citation now leads an agent to another " +
		"line. Indentation and line ends do not count.",
	OnRepository: onSkillFiles(func(p skillPass) {
		lint.VisitAll(p.packages, func(s *skillPackage) { checkCitedLines(p, s) })
		maps := provenanceMaps.Of(p.Repository)
		lint.VisitAll(maps, func(m provenanceMap) { checkMappedLines(p, m) })
	}),
})

func checkCitedLines(p skillPass, s *skillPackage) {
	if s.metadata() == nil {
		return
	}
	pinned := pinnedSourceOf(p, s.metadata(), s)
	if pinned == nil {
		return
	}
	for _, page := range s.forgedPages() {
		for _, citation := range page.Citations {
			place := lint.AtSpan(page.Path, "citation", citation.Span)
			pinned.check(place, citation.Path, citation.First, citation.Last)
		}
	}
}

func checkMappedLines(p skillPass, m provenanceMap) {
	pinned := pinnedSourceOf(p, m.jsonFile, m.owner)
	if pinned == nil {
		return
	}
	for _, entry := range m.root.Get("entries").Each() {
		value := entry.Get("source_line")
		if line, err := strconv.Atoi(value.String()); err == nil {
			pinned.check(lint.AtSpan(m.path, "source_line", value.Span), entry.Get("source_file").String(), line, line)
		}
	}
}
