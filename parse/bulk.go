package parse

import "unsafe"

// A block may be tens of megabytes, so its text is copied as seldom as can be.

const (
	bulky       = 1 << 20  // bytes from which a text is worth that care
	maxLongStep = 64 << 20 // the most that a buffer grows by, where that is more than doubling
)

// Append is append for a text that may become huge. A bulky buffer grows eightfold,
// because unwritten capacity takes no physical memory, while each outgrown buffer
// stays in memory until it is collected.
func Append[Text string | []byte](buf []byte, text Text) []byte {
	size := len(buf) + len(text)
	if size > cap(buf) && size > bulky {
		room := max(size, min(7*size, maxLongStep))
		buf = append(make([]byte, 0, size+room), buf...)
	}
	return append(buf, text...)
}

// Detach returns buf[from:] as a string, and a buffer that holds buf[:from].
// The string may have taken over buf's memory, so buf must not be used again.
func Detach(buf []byte, from int) (text string, rest []byte) {
	if !fillsMuchOf(len(buf)-from, cap(buf)) {
		return string(buf[from:]), buf[:from]
	}
	return shared(buf[from:]), append(rest, buf[:from]...)
}

// fillsMuchOf reports whether a text of this size is worth keeping a whole buffer for.
func fillsMuchOf(size, capacity int) bool { return size > bulky && size > capacity/3 }

// shared returns text as a string without a copy. Nothing may write to text afterwards.
func shared(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// readOnly returns the bytes of text without a copy. Nothing may write to them.
func readOnly(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
