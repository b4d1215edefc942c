package disk

import (
	"bytes"
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// aclName is the one attribute that is kept here: the DACL, in SDDL.
const aclName = "windows.dacl"

func attributesOf(f *os.File) (Attributes, error) {
	handle := windows.Handle(f.Fd())
	descriptor, err := windows.GetSecurityInfo(handle, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return nil, nil // the file system has no ACLs
	}
	if err != nil || descriptor == nil {
		return nil, err
	}
	return Attributes{aclName: []byte(descriptor.String())}, nil
}

// SetAttributes gives a new file, which was made with the attributes has, those of want.
func SetAttributes(f *os.File, has, want Attributes) error {
	if len(want[aclName]) == 0 || bytes.Equal(has[aclName], want[aclName]) {
		return nil
	}
	descriptor, err := windows.SecurityDescriptorFromString(string(want[aclName]))
	if err != nil {
		return err
	}
	dacl, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	control, _, err := descriptor.Control()
	if err != nil {
		return err
	}
	var what windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	what |= windows.DACL_SECURITY_INFORMATION
	// By name, since f was not opened with the right to change its DACL.
	return windows.SetNamedSecurityInfo(f.Name(), windows.SE_FILE_OBJECT, what, nil, nil, dacl, nil)
}
