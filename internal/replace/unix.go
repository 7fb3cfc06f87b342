//go:build unix

package replace

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// inherit gives f the owner, group and permissions of old, as far as the user may.
func inherit(f *os.File, old fs.FileInfo) error {
	mode, was := old.Mode().Perm(), old.Sys().(*syscall.Stat_t)
	if f.Chown(-1, int(was.Gid)) != nil {
		mode &= 0o707 | mode<<3 // another group gets no more than anyone had
	}
	err := f.Chmod(mode)
	f.Chown(int(was.Uid), -1) // which only root may do
	return err
}

// SyncFolder makes a rename survive a power cut.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		err = folder.Sync()
		folder.Close()
	}
	// A write-only folder cannot be synced, nor can one on some file systems.
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
