package apply

import (
	"io"
	"slices"
	"time"
)

const (
	// maxRecording is how much of an input is held word for word, since prose must cost little memory.
	maxRecording = 8 << 20
	// recordingChunk is about the size of each piece of a recording. One growing slice would be copied often.
	recordingChunk = 64 << 10
	// maxDelay is how long a run that is over goes on reading, or waits for the lock, to keep its reply.
	// A read that has begun is not broken off.
	maxDelay = time.Second
)

// A recorder is a reader that remembers what it has read, up to maxRecording.
type recorder struct {
	source io.Reader
	chunks [][]byte
	size   int
	ended  bool
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.size += n
	if r.size > maxRecording {
		r.chunks = nil
		return n, err
	}
	if last := len(r.chunks) - 1; last >= 0 && len(r.chunks[last]) < recordingChunk {
		r.chunks[last] = append(r.chunks[last], p[:n]...)
	} else {
		r.chunks = append(r.chunks, slices.Clone(p[:n]))
	}
	r.ended = err == io.EOF
	return n, err
}

// isComplete reports whether r holds the whole input.
func (r *recorder) isComplete() bool { return r.ended && r.size <= maxRecording }

// readRest takes in the rest of the input, if there is not much of it. A tee that is set gets it too.
func (r *recorder) readRest(tee io.Writer) {
	var rest io.Reader = r
	if tee != nil {
		rest = io.TeeReader(r, tee)
	}
	buffer := make([]byte, recordingChunk)
	start := time.Now()
	for r.size <= maxRecording && time.Since(start) < maxDelay {
		if _, err := rest.Read(buffer); err != nil {
			return
		}
	}
}

func (r *recorder) writeTo(w io.Writer) error {
	_, err := w.Write(slices.Concat(r.chunks...))
	return err
}
