//go:build !unix

package graphio

import (
	"io/fs"
	"os"
)

func inherit(f *os.File, old fs.FileInfo) error { return f.Chmod(old.Mode().Perm()) }

// syncFolder does nothing, since Windows cannot sync a folder that os.Open has opened.
func syncFolder(string) error { return nil }
