package diff

// SharedStart returns how many bytes a and b have in common at their start.
func SharedStart(a, b string) int {
	const chunk = 64 // bytes; comparing strings is much quicker than comparing their bytes
	n := 0
	limit := min(len(a), len(b))
	for n+chunk <= limit && a[n:n+chunk] == b[n:n+chunk] {
		n += chunk
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// SharedEnd returns how many bytes a and b have in common at their end.
func SharedEnd(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
