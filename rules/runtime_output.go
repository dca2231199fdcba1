package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// outputRoute is where Wisk writes one kind of record.
type outputRoute struct {
	field bundle.Field
	// records is what messages call them, and usual is their folder if no policy names one.
	records, usual string
	// isPerSession is false if Wisk takes the route from its default session type, whichever one is running.
	isPerSession bool
}

// outputRoutes leaves out the other paths of an OutputPolicy, since no command of Wisk writes to them.
var outputRoutes = []outputRoute{
	{bundle.NewField("run_path", bundle.OutputPolicy), "runs", "experiences/runs", true},
	{bundle.NewField("handoff_path", bundle.OutputPolicy), "Handoffs", "experiences/handoffs", false},
	{bundle.NewField("experience_path", bundle.OutputPolicy), "Experiences", "experiences/records", false},
}

// newRecordName stands for the name of any file that Wisk writes.
const newRecordName = "20260101T000000Z-record.md"

var _ = register(lint.Rule{
	ID: "runtime/output-path", Severity: lint.Error,
	Summary: "Wisk would write runs, Handoffs or Experiences outside the bundle, where git ignores them, or where " +
		"`wisk init` refuses them.",
	Reason: "`wisk start` crashes on a run that it cannot find again, and a record that git ignores is lost with the " +
		"clone. In `.wisk/knowledge` the usual folders are checked too: a line such as `runs/` in a `.gitignore` " +
		"drops every run.",
	OnWisk: func(p *lint.BundlePass) {
		view := asWiskReads.Of(p.Bundle)
		for _, use := range view.policiesInUse(bundle.FieldOutputPolicy) {
			for _, route := range outputRoutes {
				if route.isPerSession || slices.Contains(use.sessions, view.DefaultSession()) {
					checkRouteOfPolicy(p, route, use.policy)
				}
			}
		}
		if discover.IsConsumerRoot(p.Root) {
			checkUsualRoutes(p, view)
		}
	},
})

// folderIn returns the folder that a policy gives the route, or the usual one. The policy may be nil.
func (route outputRoute) folderIn(policy *bundle.Record, root string) string {
	if policy != nil && !policy.Faulty(route.field) {
		if path := strings.Trim(policy.Text(route.field), "/"); path != "" {
			return source.Join(root, path)
		}
	}
	return source.Join(root, route.usual)
}

func checkRouteOfPolicy(p *lint.BundlePass, route outputRoute, policy *bundle.Record) {
	folder := route.folderIn(policy, p.Root)
	if folder == route.folderIn(nil, p.Root) {
		return // the policy is not to blame for a fault of the usual folder
	}
	fault := outputFault(p.Bundle, folder)
	if fault == "" {
		return
	}
	text := policy.Text(route.field)
	p.Report(lint.Finding{
		Place:   lint.At(policy, route.field),
		Value:   text,
		Message: route.field.Name() + " " + quote(text) + " " + fault,
		Help:    "write `" + route.field.Name() + ": " + route.usual + "`",
	})
}

// outputFault says why Wisk must not write to a folder; "" if it may.
func outputFault(b *bundle.Bundle, folder string) string {
	if source.Escapes(folder) || !source.Within(folder, b.Root) {
		return "leaves the bundle, so Wisk cannot find what it writes there"
	}
	if slices.ContainsFunc(strings.Split(source.Relative(folder, b.Root), "/"), discover.IsSkipped) {
		return "is in a folder that Wisk does not read, so it cannot find what it writes there"
	}
	if file, isBlocked := fileInTheWay(b.Files, folder); isBlocked {
		return "cannot be a folder, since " + quote(file) + " is a file"
	}
	if discover.IsConsumerRoot(b.Root) && source.Within(folder, bundle.ManagedFolder(b.Root)) {
		return "is in the folder that `wisk init` tells git to ignore, so what Wisk writes there is lost"
	}
	if line, isIgnored := b.Files.GitIgnores(source.Join(folder, newRecordName)); isIgnored {
		return "is ignored by " + quote(line.Text) + " in " + line.Path + ", so what Wisk writes there is lost"
	}
	if wisk.NeedsInit(b) && !discover.IsKept(folder, b.Root) {
		return "is outside " + lint.List(discover.KeptFolders) +
			", so `wisk init` refuses to run once a record there is committed"
	}
	return ""
}

// fileInTheWay returns the file that stands where a folder, or one above it, has to be.
func fileInTheWay(files bundle.Tree, folder string) (path string, found bool) {
	for path = folder; path != ""; path = source.Parent(path) {
		if files.Is(path, source.File) {
			return path, true
		}
	}
	return "", false
}

// checkUsualRoutes reports each file or line that spoils a usual folder once, however many of them it spoils.
func checkUsualRoutes(p *lint.BundlePass, view wiskView) {
	defaultPolicy := view.PolicyOf(view.DefaultSession(), bundle.FieldOutputPolicy)
	isReported := map[string]bool{}
	for _, route := range outputRoutes {
		folder := route.folderIn(nil, p.Root)
		if !route.isPerSession && route.folderIn(defaultPolicy, p.Root) != folder {
			continue
		}
		finding, isFaulty := usualRouteFault(p.Files, route, folder)
		if isFaulty && !isReported[finding.Path+finding.Value] {
			isReported[finding.Path+finding.Value] = true
			p.Report(finding)
		}
	}
}

func usualRouteFault(files bundle.Tree, route outputRoute, folder string) (lint.Finding, bool) {
	if file, isBlocked := fileInTheWay(files, folder); isBlocked {
		return lint.Finding{
			Place:   lint.AtSpan(file, "folder", source.Span{}),
			Message: "this file stands where Wisk needs a folder for its " + route.records,
			Help:    "move it out of " + discover.WiskFolder,
		}, true
	}
	record := source.Join(folder, newRecordName)
	line, isIgnored := files.GitIgnores(record)
	return lint.Finding{
		Place:   lint.AtSpan(line.Path, "ignored", line.Span),
		Value:   line.Text,
		Message: quote(line.Text) + " makes git ignore the " + route.records + " that Wisk writes, so they are lost",
		Help:    "remove the line, or narrow it until `git check-ignore " + record + "` prints nothing",
	}, isIgnored
}
