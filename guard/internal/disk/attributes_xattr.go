//go:build linux || darwin

package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const aclName = "system.posix_acl_access"

var (
	// accessRules decide who may use a file. Losing one could let more people in.
	accessRules = []string{
		aclName, "system.posix_acl_default", "system.nfs4_acl", "security.selinux", "security.SMACK64",
	}
	// boundToContent vouch for one content. The kernel drops or renews them on a write,
	// so that, say, a changed program does not inherit the privileges of the old one.
	boundToContent = []string{"security.capability", "security.ima", "security.evm"}
)

func attributesOf(f *os.File) (Attributes, error) {
	fd := int(f.Fd())
	names, err := sized(func(into []byte) (int, error) { return unix.Flistxattr(fd, into) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil || len(names) == 0 {
		return nil, err
	}
	attributes := Attributes{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names), "\x00"), "\x00") {
		if slices.Contains(boundToContent, name) {
			continue
		}
		value, err := sized(func(into []byte) (int, error) { return unix.Fgetxattr(fd, name, into) })
		if err == nil {
			attributes[url.PathEscape(name)] = value
		} else if !dispensable(name, err) {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	return attributes, nil
}

// sized makes a system call twice: with no buffer, to learn the size of the answer, and then to get it.
func sized(call func(into []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return []byte{}, err
	}
	answer := make([]byte, size)
	size, err = call(answer)
	if err != nil {
		return nil, err
	}
	return answer[:size], nil
}

// dispensable reports whether an attribute may be skipped after err: this user or file system
// cannot handle it, and it is not one that controls access.
func dispensable(name string, err error) bool {
	refused := errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported)
	return refused && !slices.Contains(accessRules, name)
}

// SetAttributes gives a new file, which was made with the attributes has, those of want.
func SetAttributes(f *os.File, has, want Attributes) error {
	fd := int(f.Fd())
	if has[aclName] != nil && want[aclName] == nil { // it comes from the folder's default ACL
		if err := unix.Fremovexattr(fd, aclName); err != nil {
			return fmt.Errorf("%q: %w", aclName, err)
		}
	}
	// The access rules go last, since they may take away the right to set the others.
	var others, rules []string
	for key, value := range want {
		if old, ok := has[key]; ok && bytes.Equal(old, value) {
			continue
		}
		if slices.Contains(accessRules, key) {
			rules = append(rules, key)
		} else {
			others = append(others, key)
		}
	}
	for _, key := range slices.Concat(others, rules) {
		name, err := url.PathUnescape(key)
		if err == nil {
			err = unix.Fsetxattr(fd, name, want[key], 0)
		}
		if err != nil && !dispensable(name, err) {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}
