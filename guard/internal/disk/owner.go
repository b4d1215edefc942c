package disk

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
)

// An Owner is what a file has beside its bytes and its mode, and a replacement
// of it would lose: its user and group, its ACL and its extended attributes.
type Owner struct {
	User       int        `json:"uid"`
	Group      int        `json:"gid"`
	Attributes Attributes `json:"attributes,omitempty"`
}

// Attributes are a file's extended attributes, the ACL among them. A name is
// escaped as in a URL's path, since it need not be UTF-8.
type Attributes map[string][]byte

// SameIDs reports whether o and other have one user and one group. Either may be nil.
func (o *Owner) SameIDs(other *Owner) bool {
	return o != nil && other != nil && o.User == other.User && o.Group == other.Group
}

// Equal reports whether o and other are known, and alike in all.
func (o *Owner) Equal(other *Owner) bool {
	return o.SameIDs(other) && maps.EqualFunc(o.Attributes, other.Attributes, bytes.Equal)
}

// WithACLOf returns o, with the ACL of other if it has none of its own.
func (o *Owner) WithACLOf(other *Owner) *Owner {
	if other == nil || other.Attributes[aclName] == nil {
		return o
	}
	attributes := Attributes{aclName: other.Attributes[aclName]}
	maps.Copy(attributes, o.Attributes)
	return &Owner{o.User, o.Group, attributes}
}

// Owner returns the Owner of what info describes. Only a plain file or a folder has attributes.
func (d *Dir) Owner(name string, info fs.FileInfo) (*Owner, error) {
	if !info.Mode().IsRegular() && !info.IsDir() {
		user, group := idsOf(info)
		return &Owner{User: user, Group: group}, nil
	}
	f, err := d.Root.OpenFile(name, os.O_RDONLY|nonblocking, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return OwnerOf(f, info)
}

// OwnerOf returns the Owner of an open file, which info describes.
func OwnerOf(f *os.File, info fs.FileInfo) (*Owner, error) {
	attributes, err := attributesOf(f)
	if err != nil {
		return nil, fmt.Errorf("the ACL or attributes of %s cannot be read: %w", f.Name(), err)
	}
	user, group := idsOf(info)
	return &Owner{user, group, attributes}, nil
}
