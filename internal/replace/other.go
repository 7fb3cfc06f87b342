//go:build !unix

package replace

import (
	"io/fs"
	"os"
)

func inherit(f *os.File, old fs.FileInfo) error { return f.Chmod(old.Mode().Perm()) }

// SyncFolder does nothing, since Windows cannot sync a folder that os.Open has opened.
func SyncFolder(string) error { return nil }
