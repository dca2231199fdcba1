//go:build unix

package source_test

import (
	"testing"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/linttest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func TestAFileThatWasJustWrittenHasNoStamp(t *testing.T) {
	d := linttest.NewDir(t).Write("a", "text")
	content, err := source.Disk{Root: d.Path}.Read(source.Entry{Path: "a"}, source.MaxFileSize, nil)
	d.OK(err)
	stagetest.Equal(t, "content", content, source.Content{Text: "text"})
}

func TestAnOldFileHasAStampUnlessItIsOverlaid(t *testing.T) {
	t.Parallel()
	d := linttest.NewDir(t).Write("a", "text")
	files := source.New(source.Disk{Root: d.Path}, "")
	file := source.Entry{Path: "a"}
	time.Sleep(2100 * time.Millisecond) // a file has no stamp for two seconds

	content, err := files.ReadContent(nil, file)
	d.OK(err)
	stagetest.Equal(t, "size", content.Stamp.Size, 4)
	stagetest.Equal(t, "without reading", files.Stamp(file), content.Stamp)
	stagetest.Equal(t, "beside an overlay", files.Overlay(stagetest.Texts{"b": ""}).Stamp(file), content.Stamp)
	stagetest.Equal(t, "under an overlay", files.Overlay(stagetest.Texts{"a": ""}).Stamp(file), source.Stamp{})
}
