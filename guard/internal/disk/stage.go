package disk

import "path"

// A stage is a private folder for files on their way into or out of the folder
// that holds it. A file made there is on that folder's mount, and inherits its
// group and its default ACL. Nothing relies on a stage after a loss of power, so
// its names are not synced.
//
// The files lie one level down, in a folder called .git. Git passes over that
// name wherever it meets it, even with `git add --force`. A .gitignore would
// itself be visible between its creation and its first write.
const hidden = ".git"

// InStage returns the path of a file in a stage.
func InStage(stage, name string) string { return path.Join(stage, hidden, name) }

// MakeStage makes a stage, unless it is there.
func (d *Dir) MakeStage(stage string) error {
	return d.inside(path.Dir(stage), func(parent *Dir) error {
		name := path.Base(stage)
		if err := parent.Mkdir(name, 0o700); err != nil {
			return err
		}
		return parent.Mkdir(path.Join(name, hidden), 0o700)
	})
}

// Link gives a file a second name, in a stage.
func (d *Dir) Link(name, staged string) error {
	if err := d.Fault.Before("hard link"); err != nil {
		return err
	}
	return d.Root.Link(name, staged)
}

// Place moves something out of a stage, over whatever file is at name.
func (d *Dir) Place(staged, name string) error {
	return d.step("rename", name, func() error { return d.Root.Rename(staged, name) })
}

// RemoveStage removes a stage with its files and empty folders, if it is there.
// If a folder in it holds something, the error is [io/fs.ErrExist].
func (d *Dir) RemoveStage(stage string) error {
	err := d.inside(stage, func(outer *Dir) error {
		if err := outer.inside(hidden, (*Dir).empty); err != nil && !Absent(err) {
			return err
		}
		return outer.Remove(hidden)
	})
	if err != nil && !Absent(err) {
		return err
	}
	return d.Remove(stage)
}

// inside opens a folder once for several steps, each of which would otherwise open every
// folder on its way. What they change is never synced.
func (d *Dir) inside(folder string, steps func(*Dir) error) error {
	root, err := d.Root.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return steps(&Dir{Root: root, Fault: d.Fault, touched: map[string]bool{}})
}

// empty removes the files and empty folders in d.
func (d *Dir) empty() error {
	entries, err := d.List(".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := d.Remove(entry.Name()); err != nil {
			return err
		}
	}
	return nil
}
