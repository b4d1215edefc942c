package apply

import (
	"cmp"
	"context"
	"io"
	"iter"
)

// A Writer applies the reply that is written to it, as [Stream] would. Each Write
// has been read, and its changes fitted, when it returns. It must be ended by
// Close or Abort, and is not safe for concurrent use.
type Writer struct {
	pending []byte
	resume  func() (struct{}, bool)
	stop    func()
	cancel  context.CancelFunc
	report  *Report
	err     error
}

// NewWriter returns a Writer that applies nothing until it is closed, unless
// opts.Read.Each is set.
func NewWriter(ctx context.Context, opts Options) *Writer {
	w := &Writer{}
	ctx, w.cancel = context.WithCancel(ctx)
	// Stream runs as a coroutine. Each Write resumes it, and it pauses when it has read all of that.
	w.resume, w.stop = iter.Pull(func(wait func(struct{}) bool) {
		w.report, w.err = Stream(ctx, pulledReader{w, wait}, opts)
	})
	w.resume()
	return w
}

// A pulledReader reads what is written to a Writer, and pauses until the next Write when there is no more.
type pulledReader struct {
	w    *Writer
	wait func(struct{}) bool
}

func (r pulledReader) Read(p []byte) (int, error) {
	for len(r.w.pending) == 0 {
		if !r.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(p, r.w.pending)
	r.w.pending = r.w.pending[n:]
	return n, nil
}

// Write fails only once reading is over: after Close, at a limit, if the options
// are wrong or the context ends, with FailFast at the first problem, and with Each
// at the first turn that is refused.
func (w *Writer) Write(p []byte) (int, error) {
	w.pending = p
	_, reading := w.resume()
	if !reading {
		return len(p) - len(w.pending), cmp.Or(w.err, io.ErrClosedPipe)
	}
	return len(p), nil
}

// Close ends the reply and applies it. The error is the report's [Report.Err].
func (w *Writer) Close() error {
	w.stop()
	w.cancel()
	return w.err
}

// Abort ends the reply without applying it. After Close it does nothing, so it may be deferred.
func (w *Writer) Abort() {
	w.cancel()
	w.stop()
}

// Report returns what became of the reply, or nil while it is being read.
func (w *Writer) Report() *Report { return w.report }
