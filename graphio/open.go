package graphio

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	bufferBytes = 64 << 10
	magicBytes  = 512
)

// open sets up the way from r's bytes to UTF-8 text, and finds its format.
func (in *input) open(r io.Reader) error {
	raw, head, err := in.unwrap(r)
	if err == nil && in.sheet != "" && in.report.Sheet == "" {
		err = fmt.Errorf("%s applies only to a workbook", in.report.spell("Sheet", ""))
	}
	if err != nil || in.source != nil {
		return err
	}
	if err := refuseBinary(string(head)); err != nil {
		return err
	}
	if err := in.decode(raw, head); err != nil {
		return err
	}
	if in.format == "" {
		if in.format, err = detectFormat(in.peek(formatWindow), in.fileName); err != nil {
			return err
		}
	}
	if in.format == formatJSON {
		in.format = jsonKind(in.peek(formatWindow))
	}
	if in.report.Format = in.format; in.format == formatRecords {
		return in.openRecords()
	}
	return nil
}

// unwrap passes through one compression or archive. If the file is a format
// of tables, it opens that as the source.
func (in *input) unwrap(r io.Reader) (raw *bufio.Reader, head []byte, err error) {
	extensions := append(standardCompressions(), in.extensions...)
	for {
		whole := unreadPart(r)
		if raw, head, err = peekHead(r); err != nil {
			return nil, nil, describeReadError(err)
		}
		var members []*zip.File
		var names string
		if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
			head = bytes.Clone(head)
			if whole, err = in.randomAccess(whole, raw); err != nil {
				return nil, nil, err
			} else if members, names, err = listZip(whole); err != nil {
				return nil, nil, err
			}
		}
		at := slices.IndexFunc(extensions, func(e Extension) bool { return e.Match(append(slices.Clip(head), names...)) })
		switch {
		case at >= 0 && extensions[at].Open != nil:
			if in.format != "" && in.format != extensions[at].Name {
				return nil, nil, fmt.Errorf("this file is %s, not %s", formatTitle(extensions[at].Name), formatTitle(in.format))
			} else if whole, err = in.randomAccess(whole, raw); err == nil {
				err = in.openBook(extensions[at], whole, whole.Size())
			}
			return nil, nil, err
		case at < 0 && names == "" && slices.ContainsFunc(in.extensions, func(e Extension) bool { return e.Name == in.format }):
			return nil, nil, fmt.Errorf("this file is not %s", formatTitle(in.format))
		case at < 0 && names == "":
			return raw, head, nil
		case in.report.Compression != "":
			return nil, nil, errors.New("this file is compressed twice; unpack it first")
		case at >= 0:
			r, err = in.unpack(extensions[at], raw)
		default:
			r, err = in.openOnlyMember(members, names)
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

func (in *input) decode(raw io.Reader, head []byte) error {
	label := in.encoding
	if label == "" {
		label = declaredXMLEncoding(string(head))
	}
	var decoder transform.Transformer = transform.Nop // the source checks UTF-8, to name the line
	if label != "" {
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return ask(1, "the declared encoding "+excerpt(label)+" is unknown", fix("Encoding", "", "to name it"))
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
	if _, located := err.(*Error); located {
		return err
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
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
