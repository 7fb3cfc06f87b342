package graphio

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferBytes = 64 << 10
	magicBytes  = 512
)

// open sets up the way from r's bytes to UTF-8 text.
func (in *input) open(r io.Reader) error {
	raw, head, err := peekHead(r)
	switch {
	case err != nil:
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		in.report.Compression = "gzip"
		if r, err = gzip.NewReader(raw); err == nil {
			raw, head, err = peekHead(r)
		}
	case bytes.HasPrefix(head, []byte("BZh")) && len(head) > 4 && bytes.HasPrefix(head[4:], []byte("1AY&SY")):
		in.report.Compression = "bzip2"
		raw, head, err = peekHead(bzip2.NewReader(raw))
	}
	if err != nil {
		return describeReadError(err)
	}
	if err := refuseBinary(string(head)); err != nil {
		return err
	}

	label := in.encoding
	if label == "" {
		label = declaredXMLEncoding(string(head))
	}
	var decoder transform.Transformer = transform.Nop // the source checks UTF-8, to name the line
	if label != "" {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return errorAt(1, "the declared encoding %s is unknown; name it with --encoding", excerpt(label))
		}
		if encoding != unicode.UTF8 {
			decoder = encoding.NewDecoder()
		}
	}
	in.source = newSource(transform.NewReader(raw, unicode.BOMOverride(decoder)))
	in.decoded = decoder != transform.Nop || startsWithAny(string(head), "\xff\xfe", "\xfe\xff")
	return nil
}

func peekHead(r io.Reader) (*bufio.Reader, []byte, error) {
	buffered := bufio.NewReaderSize(r, bufferBytes)
	head, err := buffered.Peek(magicBytes)
	if err == io.EOF {
		// Asking again would make a terminal wait for a second end of file.
		return bufio.NewReader(bytes.NewReader(head)), head, nil
	}
	return buffered, head, err
}

func describeReadError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is truncated: %w", err)
	}
	return fmt.Errorf("cannot read the file: %w", err)
}

// declaredXMLEncoding returns the encoding in an XML declaration. One that is
// legible as ASCII cannot be UTF-16, whatever it says.
func declaredXMLEncoding(head string) string {
	declaration, _, _ := strings.Cut(strings.ToLower(head), "?>")
	_, value, _ := strings.Cut(declaration, "encoding")
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("=\"' \t\r\n", r) })
	if !strings.HasPrefix(declaration, "<?xml") || len(words) == 0 || strings.HasPrefix(words[0], "utf-16") {
		return ""
	}
	return words[0]
}

// refuseBinary names the binary files that people mistake for a network file.
func refuseBinary(head string) error {
	const (
		unpack = "unpack it first"
		save   = "save the sheet as CSV"
		export = "export the links as CSV"
	)
	if strings.HasPrefix(head, "PK\x03\x04") {
		for _, member := range []string{"[Content_Types].xml", "_rels/", "docProps/", "xl/", "opendocument.spreadsheet"} {
			if strings.Contains(head, member) {
				return errors.New("this is a workbook (Excel or OpenDocument), not text; " + save)
			}
		}
	}
	for _, kind := range [...]struct {
		offset              int
		magic, what, advice string
	}{
		{0, "PK\x03\x04", "a zip archive", unpack},
		{0, "\xfd7zXZ\x00", "compressed with xz", unpack},
		{0, "\x28\xb5\x2f\xfd", "compressed with zstd", unpack},
		{0, "\x1f\x8b", "compressed twice", unpack},
		{0, "7z\xbc\xaf", "a 7z archive", unpack},
		{0, "Rar!\x1a", "a RAR archive", unpack},
		{257, "ustar\x00", "a tar archive", unpack},
		{257, "ustar  \x00", "a tar archive", unpack},
		{0, "\xd0\xcf\x11\xe0", "an Excel workbook", save},
		{0, "PAR1\x15", "a Parquet file", export},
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
