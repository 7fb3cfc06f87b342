package spark

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gravlink/gravlink/internal/replace"
)

// successMarker is Hadoop's sign of a complete folder.
const successMarker = "_SUCCESS"

var uriStart = regexp.MustCompile(`^[a-zA-Z0-9+.-]{2,}:/`)

// IsURI reports whether a path starts like hdfs:/ or s3a://.
func IsURI(path string) bool { return uriStart.MatchString(path) }

// outputURI returns Output if it is a URI, and otherwise "".
func (s *Session) outputURI() string {
	if !IsURI(s.Output) {
		return ""
	}
	return s.Output
}

// stageOutput makes the hidden folder beside a local Output that will be
// renamed to it. The driver does the same for a URI.
func (s *Session) stageOutput() error {
	if s.outputURI() != "" {
		return nil
	}
	s.Output = cmp.Or(strings.TrimRight(s.Output, "/"), "/")
	if _, err := os.Lstat(s.Output); err == nil {
		return fmt.Errorf("%s already exists, and is never overwritten; remove it or choose another folder", s.Output)
	}
	parent, _ := filepath.Split(s.Output) // uncleaned, since ".." may follow a symbolic link
	staging := parent + ".gravlink-" + rand.Text()
	if err := os.Mkdir(staging, 0o777); err != nil {
		return &fs.PathError{Op: "create", Path: s.Output, Err: errors.Unwrap(err)}
	}
	s.staging = staging
	return nil
}

// Publish has write fill an empty folder, and makes Output appear with those
// files only if all goes well.
func (s *Session) Publish(ctx context.Context, write func(folder string) error) error {
	if s.outputURI() != "" {
		folder := s.path(resultFolder)
		if err := os.Mkdir(folder, 0o777); err != nil {
			return err
		}
		if err := write(folder); err != nil {
			return err
		}
		return s.submitLocally(ctx, driverJob{Step: "publish"})
	}
	if err := write(s.staging); err != nil {
		return err
	}
	err := os.WriteFile(s.staging+"/"+successMarker, nil, 0o666)
	if err := cmp.Or(err, replace.SyncFolder(s.staging), ctx.Err()); err != nil {
		return err
	}
	if err := os.Rename(s.staging, s.Output); err != nil { // as when Output has appeared since
		return err
	}
	return replace.SyncFolder(s.Output + "/..")
}
