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
type shallowReader struct{ text io.Reader }

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(p)
}
