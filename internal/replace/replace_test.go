//go:build linux || darwin

package replace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReplaceFileLeavesNoTraceOfAFailure(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "old")
	must(t, os.WriteFile(old, []byte("old"), 0o600))
	for _, path := range []string{old, filepath.Join(dir, "absent")} {
		if err := File(path, func(w io.Writer) error {
			return errors.Join(writeNew(w), io.ErrShortWrite)
		}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("got error %v", err)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 || contents(t, old) != "old" {
		t.Errorf("the folder holds %v", files)
	}
	for _, path := range []string{dir, filepath.Join(dir, "absent", "file")} {
		if err := File(path, writeNew); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got error %v", path, err)
		}
	}
}

func TestReplaceFileKeepsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("sub", 0o700))
	must(t, os.WriteFile("file", []byte("something old"), 0o600))
	must(t, os.Chmod("file", 0o662))
	for link, target := range map[string]string{"sub/link": "file", "sub/dangling": "absent"} {
		must(t, os.Symlink("../"+target, link))
		must(t, File(link, writeNew))
		if _, err := os.Readlink(link); err != nil || contents(t, target) != "new" {
			t.Errorf("%s was not followed: %v", link, err)
		}
	}
	if info, _ := os.Stat("file"); info.Mode() != 0o662 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestReplaceFileWritesThroughAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(path)
		received <- data
	}()
	must(t, File(path, writeNew))
	if info, _ := os.Stat(path); info.Mode()&fs.ModeNamedPipe == 0 {
		t.Fatal("the pipe was replaced")
	}
	if got := string(<-received); got != "new" {
		t.Errorf("got %q", got)
	}
}

// As in "gravlink … -o /dev/stdout >> log".
func TestReplaceFileAppendsToAnOpenDescriptor(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	fmt.Fprint(log, "old ")
	must(t, File(fmt.Sprint("/dev/fd/", log.Fd()), writeNew))
	if got := contents(t, log.Name()); got != "old new" {
		t.Errorf("got %q", got)
	}
}

func TestReplaceFileKeepsTheOwnerAndGroup(t *testing.T) {
	uid, gid := 1234, 5678
	if os.Getuid() != 0 {
		groups, _ := os.Getgroups()
		if groups = slices.DeleteFunc(groups, func(g int) bool { return g == os.Getegid() }); len(groups) == 0 {
			t.Skip("the user is in one group only")
		}
		uid, gid = os.Getuid(), groups[0]
	}
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, errors.Join(os.Chown(path, uid, gid), os.Chmod(path, 0o640), File(path, writeNew)))
	info, _ := os.Stat(path)
	if got := info.Sys().(*syscall.Stat_t); int(got.Uid) != uid || int(got.Gid) != gid || info.Mode() != 0o640 {
		t.Errorf("the file is %d:%d, %v", got.Uid, got.Gid, info.Mode())
	}
}

func TestReplaceFileSyncsTheFolderAfterTheRename(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("sub", 0o700), os.Symlink("sub/file", "link")))
	syncFolder := func(folder string) error {
		if folder != "sub" || contents(t, "sub/file") != "new" {
			t.Errorf("%s is the wrong folder, or is synced too early", folder)
		}
		return syscall.EIO
	}
	if err := file("link", writeNew, syncFolder); !errors.Is(err, syscall.EIO) {
		t.Errorf("got error %v", err)
	}
}

func contents(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}
