package forge

import (
	"regexp"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Marker is one end of a MANUAL block.
type Marker struct {
	Name   string
	Span   source.Span
	Closes bool
}

// Block is the text that an update leaves to its author.
type Block struct {
	Marker
	Content source.Span
}

var markerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<!--[ \t\r\n\f\v]*\[(/?)MANUAL(?::([^\]]*))?\][ \t\r\n\f\v]*-->`)
})

// FindMarkers returns the markers of a text. Skill Forge reads raw bytes, so those in code are among them.
func FindMarkers(text string) (markers []Marker) {
	const opener, longest = "<!--", 512
	for at := 0; ; at += len(opener) {
		next := strings.Index(text[at:], opener)
		if next < 0 {
			return markers
		}
		at += next
		window := text[at:min(at+longest, len(text))]
		if !strings.HasPrefix(strings.TrimLeft(window[len(opener):], " \t\r\n\f\v[/"), "MANUAL") || !strings.Contains(window, "]") {
			continue
		}
		if match := markerPattern().FindStringSubmatch(window); match != nil {
			markers = append(markers, Marker{strings.TrimSpace(match[2]), source.Span{Start: at, End: at + len(match[0])}, match[1] != ""})
			at += len(match[0]) - len(opener)
		}
	}
}

// PairMarkers returns the named blocks, and a fault for each marker that protects nothing or lies in another block.
func PairMarkers(markers []Marker) (blocks []Block, faults []Fault) {
	const unpaired = -1
	partner, open := make([]int, len(markers)), map[string][]int{}
	for at, m := range markers {
		partner[at] = unpaired
		if waiting := open[m.Name]; !m.Closes {
			open[m.Name] = append(waiting, at)
		} else if last := len(waiting) - 1; last >= 0 {
			partner[at], partner[waiting[last]], open[m.Name] = waiting[last], at, waiting[:last]
		}
	}
	var outer Block
	for at := 0; at < len(markers); at++ {
		m := markers[at]
		refuse := func(key, message, help string) {
			faults = append(faults, Fault{Span: m.Span, Key: key, Value: m.Name, Message: message, Help: help})
		}
		isMisclosed := !m.Closes && partner[at] == unpaired && at+1 < len(markers) && markers[at+1].Closes && partner[at+1] == unpaired
		switch {
		case m.Closes && partner[at] != unpaired:
		case m.Name == "":
			refuse("nameless", "the MANUAL marker has no name, so the next update does not keep its text", "write `<!-- [MANUAL:notes] -->` before the text and `<!-- [/MANUAL:notes] -->` after it")
		case m.Closes:
			refuse("unopened", "the MANUAL block "+quote(m.Name)+" is closed, but never opened", "put `<!-- [MANUAL:"+m.Name+"] -->` before the text to keep")
		case isMisclosed:
			refuse("unclosed", "the MANUAL block "+quote(m.Name)+" is closed as "+quote(markers[at+1].Name)+", so the next update does not keep its text", "give both markers the same name")
		case partner[at] == unpaired:
			refuse("unclosed", "the MANUAL block "+quote(m.Name)+" is never closed, so the next update does not keep its text", "put `<!-- [/MANUAL:"+m.Name+"] -->` after the text")
		default:
			block := Block{m, source.Span{Start: m.Span.End, End: markers[partner[at]].Span.Start}}
			if m.Span.Start < outer.Content.End {
				refuse("nested", "the MANUAL block "+quote(m.Name)+" starts inside "+quote(outer.Name), "close "+quote(outer.Name)+" first: blocks cannot nest")
			} else {
				outer, blocks = block, append(blocks, block)
			}
		}
		if isMisclosed {
			at++
		}
	}
	return blocks, faults
}
