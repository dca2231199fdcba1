package document

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
)

func TestAPlainTagIsWhatBothLibrariesTakeItFor(t *testing.T) {
	parts := []string{"a", "B", "1", "-", " ", " ", "/", ">", ">", "<", `"`, "'", "=", ` id="x"`, ` b=">"`, "\n", "\t"}
	random := rand.New(rand.NewPCG(7, 8))
	plain := 0
	for range 50_000 {
		written := "<"
		for range 2 + random.IntN(5) {
			written += parts[random.IntN(len(parts))]
		}
		length := plainTagLength([]byte(written))
		if length == 0 {
			continue
		}
		plain++
		node := parser.NewRawHTMLParser().Parse(nil, text.NewReader([]byte(written)), parser.NewContext())
		if tag, isTag := node.(*ast.RawHTML); !isTag || tag.Segments.Len() != 1 || tag.Segments.At(0).Stop != length {
			t.Fatalf("%q: goldmark has no tag of %d bytes", written, length)
		}
		tokens := html.NewTokenizer(strings.NewReader(written))
		tokens.Next()
		tokenLength := len(tokens.Raw())
		if name, _ := tokens.TagName(); tokenLength != length || string(name) != tagName(written[1:]) {
			t.Fatalf("%q: the tokenizer has %q, of %d bytes", written, name, tokenLength)
		}
	}
	if plain < 500 {
		t.Errorf("only %d tags were plain", plain)
	}
}
