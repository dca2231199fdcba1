package gitx

import (
	"encoding/binary"
	"errors"
)

var errBadDelta = errors.New("its delta is malformed")

// splitDelta returns the size of the object that a delta makes, and its steps. The size of its base stands first.
func splitDelta(delta []byte) (size uint64, steps []byte) {
	_, length := binary.Uvarint(delta)
	delta = delta[max(length, 0):]
	size, length = binary.Uvarint(delta)
	return size, delta[max(length, 0):]
}

// applyDelta takes its memory at once. go-git doubles it again and again, which for the tree of a large folder
// is a twentieth of a hook's time.
func applyDelta(base, steps []byte, size uint64) ([]byte, error) {
	const copies = 0x80
	result := make([]byte, 0, size)
	for len(steps) > 0 {
		code := steps[0]
		steps = steps[1:]
		from, start, length := steps, uint64(0), uint64(code)
		if code&copies != 0 {
			from = base
			start, length, steps = copiedPart(code, steps)
		}
		if length == 0 || start+length > uint64(len(from)) || uint64(len(result))+length > size {
			return nil, errBadDelta
		}
		result = append(result, from[start:start+length]...)
		if code&copies == 0 {
			steps = steps[length:]
		}
	}
	return result, nil // its hash shows whether it is whole
}

// copiedPart reads four bytes for the start and three for the length. The code has a bit for each that is written.
func copiedPart(code byte, steps []byte) (start, length uint64, rest []byte) {
	const lengthForZero = 1 << 16
	var written [8]byte
	for i := range 7 {
		if code&(1<<i) != 0 && len(steps) > 0 {
			written[i], steps = steps[0], steps[1:]
		}
	}
	start = uint64(binary.LittleEndian.Uint32(written[:4]))
	length = uint64(binary.LittleEndian.Uint32(written[4:]))
	if length == 0 {
		length = lengthForZero
	}
	return start, length, steps
}
