package graphio

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
)

// standardCompressions need only the standard library.
func standardCompressions() []Extension {
	return []Extension{{
		Name:   "gzip",
		Match:  func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) },
		Unpack: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	}, {
		Name: "bzip2",
		Match: func(head []byte) bool {
			return len(head) > 4 && bytes.HasPrefix(head, []byte("BZh")) && bytes.HasPrefix(head[4:], []byte("1AY&SY"))
		},
		Unpack: func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil },
	}}
}

// unpack returns what packed holds, up to the limit on unpacked size.
func (in *input) unpack(e Extension, packed io.Reader) (io.Reader, error) {
	counted := &countingReader{r: packed}
	r, err := e.Unpack(counted)
	if err != nil {
		return nil, describeReadError(err)
	}
	in.report.Compression, in.closers = e.Name, append(in.closers, r)
	return &countingReader{r: r, packed: counted}, nil
}

type countingReader struct {
	r      io.Reader
	n      int64
	packed *countingReader // what r unpacks, if anything
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.n += int64(n); c.packed != nil && c.n > freeUnpackedBytes+maxExpansion*c.packed.n {
		return 0, errorAt(0, "the file unpacks to more than the limit of %d MiB plus %d times its size", freeUnpackedBytes>>20, maxExpansion)
	}
	return n, err
}

// randomAccess returns a file to seek in: whole if it allows that, and otherwise a temporary copy of rest.
func (in *input) randomAccess(whole *io.SectionReader, rest io.Reader) (*io.SectionReader, error) {
	if whole != nil {
		return whole, nil
	}
	temp, err := os.CreateTemp("", "gravlink-")
	if err != nil {
		return nil, err
	}
	os.Remove(temp.Name()) // at once where the system allows, so that an interrupt leaves nothing
	in.closers = append(in.closers, temporary{temp})
	size, err := io.Copy(temp, rest)
	if err != nil {
		return nil, describeReadError(err)
	}
	return io.NewSectionReader(temp, 0, size), nil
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
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, _ := file.Seek(0, io.SeekEnd)
	if _, err := file.Seek(start, io.SeekStart); err != nil || end <= start {
		return nil
	}
	return io.NewSectionReader(file, start, end-start)
}

// listZip returns the files of an archive, without what an archiver adds of its own.
func listZip(file *io.SectionReader) (members []*zip.File, names string, err error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return nil, "", fmt.Errorf("the zip archive or workbook is truncated or damaged: %w", err)
	}
	var list strings.Builder
	for _, f := range archive.File {
		if !f.FileInfo().IsDir() && !strings.HasPrefix(f.Name, "__MACOSX/") && path.Base(f.Name) != ".DS_Store" {
			members = append(members, f)
			list.WriteString("\n" + f.Name)
		}
	}
	return members, list.String() + "\n", nil
}

// openOnlyMember returns the one file of an archive.
func (in *input) openOnlyMember(members []*zip.File, names string) (io.Reader, error) {
	switch {
	case strings.Contains(names, "\nxl/workbook.xml\n"):
		return nil, errors.New("this file is an Excel workbook; " + needsExtension("excel"))
	case strings.Contains(names, "\nxl/workbook.bin\n"), strings.Contains(names, "\nmimetype\n"):
		return nil, errors.New("this file is an OpenDocument or binary workbook; save it as .xlsx or CSV")
	case len(members) != 1:
		return nil, fmt.Errorf("the zip archive has %s, and only one with a single file is read; unpack it first: %s",
			count(len(members), "file"), excerpt(strings.ReplaceAll(strings.TrimSpace(names), "\n", ", ")))
	case members[0].Flags&1 != 0:
		return nil, errors.New("the zip archive is encrypted; unpack it first")
	}
	r, err := members[0].Open()
	if err != nil {
		return nil, describeReadError(err)
	}
	in.report.Compression, in.fileName, in.closers = "zip", members[0].Name, append(in.closers, r)
	return r, nil // Deflate cannot reach the limit on unpacked size
}

func needsExtension(name string) string {
	return "reading it needs the Extension of package graphio/" + name + " in Options.Extensions"
}
