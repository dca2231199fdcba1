//go:build !race

package linttest

// HasRaceDetector is true under `go test -race`. Build then gives its programs the detector too.
const HasRaceDetector = false
