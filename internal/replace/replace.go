// Package replace writes a file so that a failure or a crash leaves the old one whole.
package replace

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File implements graphio.ReplaceFile.
func File(path string, write func(io.Writer) error) error { return file(path, write, SyncFolder) }

func file(path string, write func(io.Writer) error, syncFolder func(path string) error) error {
	old, err := os.Stat(path)
	if err != nil && (path == "" || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	target, isDescriptor, err := followLinks(path)
	if err != nil {
		return writeError(path, err)
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		// Opening also finds a read-only file, which a rename would not respect.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if isDescriptor || !old.Mode().IsRegular() {
			return errors.Join(write(f), f.Close())
		}
		f.Close()
		mode = 0o600 // until it has the old file's group
	}
	// os.CreateTemp would ignore the umask that a new file should get.
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".gravlink-"+rand.Text()),
		os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return writeError(path, err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if err := write(temp); err != nil {
		return err
	}
	if old != nil {
		err = inherit(temp, old)
	}
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err == nil {
		err = syncFolder(filepath.Dir(target))
	}
	if err != nil {
		return writeError(path, err)
	}
	return nil
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet. It
// stops at an open descriptor, whose file someone else is writing to.
func followLinks(path string) (target string, isDescriptor bool, err error) {
	const maxLinks = 255
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return path, true, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, false, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", false, errors.New("too many symbolic links")
}

// writeError names the user's path instead of the temporary file.
func writeError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
