package graphio

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// A content is what a file holds: a stream of text, or a whole file in a format of tables.
type content struct {
	name, head string
	stream     io.Reader
	whole      *io.SectionReader
	format     Extension
}

// standardCompressions need only the standard library.
var standardCompressions = []Extension{{
	Name:   "gzip",
	Match:  func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) },
	Unpack: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
}, {
	Name:   "bzip2",
	Match:  regexp.MustCompile(`^BZh\d(1AY&SY|\x17rE8P)`).Match, // a block, or the end
	Unpack: func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil },
}}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// unwrap passes through one compression or archive.
func (in *input) unwrap(stored io.Reader, name string) content {
	extensions, whole := slices.Concat(standardCompressions, in.Extensions), unreadPart(stored)
	var r io.Reader = readerFunc(func(p []byte) (int, error) {
		n, err := stored.Read(p)
		in.Bytes += int64(n)
		return n, err
	})
	for unpacked := false; !in.Failed(); unpacked, whole = true, nil {
		file := in.peek(r, name)
		var members []*zip.File
		var names string
		if strings.HasPrefix(file.head, "PK\x03\x04") {
			whole = in.randomAccess(whole, file.stream)
			members, names = in.listZip(whole)
		}
		at := slices.IndexFunc(extensions, func(e Extension) bool { return e.Match([]byte(file.head + names)) })
		switch {
		case at >= 0 && extensions[at].Open != nil:
			return content{whole: in.randomAccess(whole, file.stream), format: extensions[at]}
		case at < 0 && names == "":
			return file
		case unpacked:
			in.Failf(0, "this file is compressed twice; unpack it first")
		case at >= 0:
			r = in.unpack(extensions[at], file.stream)
		default:
			r, name = in.openOnlyMember(members, names)
		}
	}
	return content{}
}

func (in *input) peek(r io.Reader, name string) content {
	buffered := bufio.NewReaderSize(r, scan.BufferBytes)
	head, err := buffered.Peek(512)
	if in.Fail(0, scan.ReadError(err)); err == io.EOF { // asking again would make a terminal wait for a second end
		return content{name: name, head: string(head), stream: bytes.NewReader(head)}
	}
	return content{name: name, head: string(head), stream: buffered}
}

// unpack returns what packed holds, up to the limit on unpacked size.
func (in *input) unpack(e Extension, packed io.Reader) io.Reader {
	const freeBytes, maxExpansion = 256 << 20, 2000
	r, err := e.Unpack(packed)
	if err != nil {
		in.Failf(0, "%w", cmp.Or(scan.ReadError(err), err))
		return nil
	}
	in.report.Compression, in.closers = e.Name, append(in.closers, r)
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p)
		if in.unpacked += int64(n); in.unpacked > freeBytes+maxExpansion*in.Bytes {
			err = fmt.Errorf("it unpacks to more than the limit of 256 MiB plus %d times its size", maxExpansion)
		}
		return n, err
	})
}

// randomAccess returns a file to seek in: whole if there is one, and otherwise a temporary copy of rest.
func (in *input) randomAccess(whole *io.SectionReader, rest io.Reader) *io.SectionReader {
	if whole != nil {
		in.Bytes += whole.Size()
		return whole
	}
	var size int64
	temp, err := os.CreateTemp("", "gravlink-")
	if err == nil {
		os.Remove(temp.Name()) // at once where the system allows, so that an interrupt leaves nothing
		in.closers = append(in.closers, temporary{temp})
		size, err = io.Copy(temp, rest)
	}
	in.Fail(0, scan.ReadError(err))
	return io.NewSectionReader(temp, 0, size)
}

type temporary struct{ *os.File }

func (t temporary) Close() error { return errors.Join(t.File.Close(), os.Remove(t.Name())) }

// unreadPart returns the rest of a file or a reader of bytes, and nil for a stream.
func unreadPart(r io.Reader) *io.SectionReader {
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, startErr := file.Seek(0, io.SeekCurrent)
	end, _ := file.Seek(0, io.SeekEnd)
	if _, err := file.Seek(start, io.SeekStart); startErr != nil || err != nil || end <= start {
		return nil
	}
	return io.NewSectionReader(file, start, end-start)
}

// listZip returns the files of an archive, without what an archiver adds of its own.
func (in *input) listZip(file *io.SectionReader) (members []*zip.File, names string) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		in.Failf(0, "the zip archive or workbook is truncated or damaged: %w", err)
		return nil, ""
	}
	var list strings.Builder
	for _, f := range archive.File {
		if !f.FileInfo().IsDir() && !strings.HasPrefix(f.Name, "__MACOSX/") && path.Base(f.Name) != ".DS_Store" {
			members = append(members, f)
			list.WriteString("\n" + f.Name)
		}
	}
	return members, list.String() + "\n"
}

// openOnlyMember returns the one file of an archive. Deflate cannot reach the limit on unpacked size.
func (in *input) openOnlyMember(members []*zip.File, names string) (_ io.Reader, name string) {
	switch {
	case strings.Contains(names, "\nxl/workbook.xml\n"):
		in.Failf(0, "this file is an Excel workbook; %s", needsExtension("excel"))
	case strings.Contains(names, "\nxl/workbook.bin\n"), strings.Contains(names, "\nmimetype\n"):
		in.Failf(0, "this file is an OpenDocument or binary workbook; save it as .xlsx or CSV")
	case len(members) != 1:
		in.Failf(0, "the zip archive has %s, and only one with a single file is read; unpack it first: %s",
			diag.Count(len(members), "file"), diag.Excerpt(strings.ReplaceAll(strings.TrimSpace(names), "\n", ", ")))
	case members[0].Flags&1 != 0:
		in.Failf(0, "the zip archive is encrypted; unpack it first")
	default:
		r, err := members[0].Open()
		if in.Fail(0, err); err == nil {
			in.report.Compression, in.closers = "zip", append(in.closers, r)
		}
		return r, members[0].Name
	}
	return nil, ""
}

// refuseBinary names the binary files that people mistake for a network file.
func refuseBinary(name, head string) error {
	const unpack, export = "unpack it first", "export the links as CSV"
	if ending := path.Ext(name); cell.IsOneOf(ending, ".orc", ".snappy", ".lz4", ".deflate") { // Hadoop's have no mark
		return fmt.Errorf("a file that ends in %s is not read; write Parquet, or text with gzip or zstd", ending)
	}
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
		{0, "\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook", "save it as .xlsx without a password, or as CSV"},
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
