package graphio

import (
	"fmt"
	"strings"
)

// refuseBinary names the binary files that people mistake for a network file.
func refuseBinary(head string) error {
	const (
		unpack = "unpack it first"
		save   = "save it as .xlsx without a password, or as CSV"
		export = "export the links as CSV"
	)
	for _, kind := range [...]struct {
		offset              int
		magic, what, advice string
	}{
		{0, "PK\x05\x06", "an empty zip archive", "it has no links"},
		{0, "\xfd7zXZ\x00", "compressed with xz", needsExtension("xz")},
		{0, "\x28\xb5\x2f\xfd", "compressed with zstd", needsExtension("zstd")},
		{0, "7z\xbc\xaf", "a 7z archive", unpack},
		{0, "Rar!\x1a", "a RAR archive", unpack},
		{257, "ustar\x00", "a tar archive", unpack},
		{257, "ustar  \x00", "a tar archive", unpack},
		{0, "\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook", save},
		{0, "Obj\x01", "an Avro file", export},
		{0, "PAR1\x15", "Parquet", needsExtension("parquet")},
		{0, "ARROW1\x00", "an Arrow file", export},
		{0, "SQLite format 3\x00", "an SQLite database", export},
		{0, "\x93NUMPY", "a NumPy array", export},
		{0, "\x89HDF", "an HDF5 file", export},
		{0, "MATLAB 5.0 MAT", "a MATLAB file", export},
		{0, "%PDF-", "a PDF document", export},
		{0, `{\rtf`, "a rich text document", "save it as plain text"},
		{0, "version https://git-lfs", "a Git LFS pointer", "fetch the real file with git lfs pull"},
	} {
		if len(head) > kind.offset && strings.HasPrefix(head[kind.offset:], kind.magic) {
			return fmt.Errorf("this file is %s; %s", kind.what, kind.advice)
		}
	}
	return nil
}

func needsExtension(name string) string {
	return "reading it needs the Extension of package graphio/" + name + " in Options.Extensions"
}
