//go:build !linux && !darwin && !windows

package disk

import "os"

const aclName = ""

func attributesOf(*os.File) (Attributes, error) { return nil, nil }

// SetAttributes does nothing: attributes are not read on this system.
func SetAttributes(*os.File, Attributes, Attributes) error { return nil }
