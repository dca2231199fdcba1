package fix

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/internal/engine"
)

// binaryPatch writes the fixes of a file in the form of `git diff --binary`, in which none of its text can be read.
func binaryPatch(name string, repair engine.Repair, newHash func() hash.Hash) string {
	blobID := func(text string) []byte {
		hasher := newHash()
		fmt.Fprintf(hasher, "blob %d\x00%s", len(text), text)
		return hasher.Sum(nil)
	}
	var patch strings.Builder
	fmt.Fprintf(&patch, "diff --git %s %s\n", quoteName("a/"+name), quoteName("b/"+name))
	fmt.Fprintf(&patch, "index %x..%x\n", blobID(repair.Before), blobID(repair.After))
	patch.WriteString("GIT binary patch\n")
	patch.WriteString(literal(repair.After))
	patch.WriteString(literal(repair.Before)) // for `git apply --reverse`
	return patch.String()
}

// literal is a whole file: compressed, and cut into lines that each start with a letter for their length.
func literal(text string) string {
	const lengthLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var compressed bytes.Buffer
	compressor := zlib.NewWriter(&compressed)
	_, _ = compressor.Write([]byte(text)) // a Buffer never fails
	_ = compressor.Close()

	var hunk strings.Builder
	fmt.Fprintf(&hunk, "literal %d\n", len(text))
	for line := range slices.Chunk(compressed.Bytes(), len(lengthLetters)) {
		fmt.Fprintf(&hunk, "%c%s\n", lengthLetters[len(line)-1], base85(line))
	}
	return hunk.String() + "\n"
}

// base85 writes each four bytes as five of git's digits, which are not those of encoding/ascii85.
func base85(data []byte) []byte {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	var encoded []byte
	for group := range slices.Chunk(data, 4) {
		var padded [4]byte
		copy(padded[:], group)
		number := binary.BigEndian.Uint32(padded[:])
		for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
			encoded = append(encoded, digits[number/place%85])
		}
	}
	return encoded
}
