package apply

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Input is one reply, stream or transcript.
type Input struct {
	// Name is the source that events and reports give.
	Name string
	// Reader holds the input. If it is nil, the file Name is opened in its turn.
	Reader io.Reader
	// OnRead, if set, is told how many bytes each read brought, on any goroutine.
	OnRead func(n int)

	inFolder bool  // it was found in a folder, so it is left out if it is binary
	err      error // why it could not be listed
}

// Size returns the bytes of an input that is a file, and 0 for a pipe or a Reader.
func (in Input) Size() int64 {
	if in.Reader == nil {
		if info, err := os.Stat(in.Name); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// Find returns the inputs that a name stands for: a file, or all the files below
// a folder, in natural order (2 before 10), without hidden or binary ones.
// What cannot be read becomes an input that reports so.
func Find(name string) []Input {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return []Input{{Name: name, err: err}}
	case info.IsDir():
		return findBelow(nil, name)
	}
	return []Input{{Name: name}}
}

func findBelow(inputs []Input, folder string) []Input {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return append(inputs, Input{Name: folder, err: err})
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNaturally(a.Name(), b.Name()) })
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if entry.IsDir() {
			inputs = findBelow(inputs, name)
		} else if entry.Type().IsRegular() {
			inputs = append(inputs, Input{Name: name, inFolder: true})
		} else if info, err := os.Stat(name); err != nil {
			inputs = append(inputs, Input{Name: name, err: err})
		} else if info.Mode().IsRegular() {
			inputs = append(inputs, Input{Name: name, inFolder: true})
		}
	}
	return inputs
}

// compareNaturally compares runs of digits by their value.
func compareNaturally(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := 0
		if len(restA) < len(a) && len(restB) < len(b) {
			// Without leading zeros, the longer number is the larger.
			x := strings.TrimLeft(strings.TrimSuffix(a, restA), "0")
			y := strings.TrimLeft(strings.TrimSuffix(b, restB), "0")
			order = cmp.Or(len(x)-len(y), strings.Compare(x, y))
		} else {
			order = cmp.Compare(a[0], b[0])
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return len(a) - len(b)
}
