package shell

import (
	"errors"
	"io"
	"runtime"
)

const (
	maxDepth  = 8    // shells within shells
	maxFrames = 2000 // calls on the stack while a script is parsed
)

var errTooDeep = errors.New("it is nested too deeply")

// A shallowReader fails once its caller's stack is very deep. The parser recurses for
// each bracket without a limit, and Go cannot recover from a stack overflow.
type shallowReader struct {
	text io.Reader
	read int // bytes so far
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	// Looking at the stack costs more than parsing a short script, which cannot nest deeply.
	if r.read > maxFrames && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := r.text.Read(p)
	r.read += n
	return n, err
}
