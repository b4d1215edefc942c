package corpus

import (
	"io"
	"math/rand/v2"
)

// Chunks returns a reader of text whose reads bring size bytes at most.
func Chunks(text string, size int) io.Reader {
	return &chunks{text, func() int { return size }}
}

// RandomChunks returns a reader of text whose reads are mostly short, as seed decides.
func RandomChunks(text string, seed uint64) io.Reader {
	random := rand.New(rand.NewPCG(seed, 0))
	return &chunks{text, func() int { return 1 + random.IntN(1<<random.IntN(9)) }}
}

type chunks struct {
	rest string
	size func() int
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.rest == "" {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), c.size())], c.rest)
	c.rest = c.rest[n:]
	return n, nil
}
