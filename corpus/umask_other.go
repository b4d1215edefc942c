//go:build !unix

package corpus

func setUmask() {}
