package graphio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// folderOf writes files, given as each path and then its text.
func folderOf(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFolders(t *testing.T) {
	const header, record = "from,to\n", `{"from":1,"to":2}`
	many := strings.Repeat("1,2\n", 500)
	for _, c := range []struct {
		files []string
		opt   Options
		want  string // the graph, or the start of the error
	}{
		{files: []string{"_SUCCESS", "", ".a.crc", "\x00", "a", header, "b", header + "1,2\n", "c",
			gzipped(header + "2,3")}, want: numbers},
		{files: []string{"a", "", "b", many, "c", "2,3\n" + many}, want: numbers},
		{files: []string{"a", record, "b", "", "c", `{"to":3,"from":2,"note":"x"}`}, want: numbers},
		{files: []string{"day=5/a", "1,2\n", "day=7/a", "2,3\n"}, opt: Options{Time: "day"}, want: "1~2@5 / 2~3@7"},
		{files: []string{"from=a%2Fb/x", "to,n\nc,1\n", "from=c/x", "to,n\nd,1\n"}, opt: Options{Directed: true},
			want: "a/b>c / c>d"},
		{files: []string{"day=5/a", "from,to,day\n1,2,5\n"}, opt: Options{Time: "day"}, want: "1~2@5"},
		{files: []string{"a", header + "1,2\n", "b", "to,from\n2,3\n"},
			want: `b: this part has other columns than "a"`},
		{files: []string{"a", "1,2\n", "b", "2,3,0.5\n"}, want: "b: this part has other columns"},
		{files: []string{"a", "1,2\n", "b", header + "2,3\n"}, want: "b: this part has other columns"},
		{files: []string{"a", record, "b", `{"from":2,"dst":3}`}, want: "b: this part has other columns"},
		{files: []string{"a", strings.Repeat(record, 200) + `{"from":2,"to":3,"weight":0}`},
			want: "a: line 1: the key"},
		{files: []string{"a", strings.Repeat(record, 200), "b", `{"from":2,"to":3,"seen":false}`},
			want: "b: line 1: the key"},
		{files: []string{"day=1/a", "1,2\n", "month=1/a", "2,3\n"}, want: "month=1/a: this part has other columns"},
		{files: []string{"a", "1,2\n", "b", record}, want: "b: this part is of another format than \"a\""},
		{files: []string{"a", "1,2\n", "b.parquet", ""}, want: "b.parquet: this part is damaged"},
		{files: []string{"a", "1,2\n", "b.csv.gz", ""}, want: "b.csv.gz: this part is damaged"},
		{files: []string{"a", "1,2\n2,3\n", "b.csv.gz", gzipped("")}, want: numbers},
		{files: []string{"a.csv.snappy", "\x00\x00\x00\x04"},
			want: "a.csv.snappy: a file that ends in .snappy is not read"},
		{files: []string{"to=2/a", "from,n\n1,1\n3,1\n", "to=__HIVE_DEFAULT_PARTITION__/a", "from,n\n4,1\n"},
			want: numbers + " / 4"},
		{files: []string{"a", many, "b", gzipped(many)[:30], "c", many}, want: "b: the file is truncated"},
		{files: []string{"a", many, "b", many + "3\n", "c", many}, want: `b: line 501: "3" has 1 column`},
		{files: []string{"a", "1,2,1\n2,3,-1\n", "b", "3,4,1\n"}, want: "a: line 2: column 3 has negative values"},
		{files: []string{"a", "who,whom\nann,bob\n", "b", "who,whom\nbob,cat\n"}, want: people},
		{files: []string{"a", "p,q\nann,bob\n", "b", "p,q\nbob,cat\n"}, want: `b: line 1: two parts start with "p,q"`},
		{files: []string{"a", "1,2\n", "_temporary/b", "2,3\n"}, want: ": the folder has _temporary"},
		{files: []string{"a", "1,2\n", "_delta_log/0.json", ""}, want: ": this is a Delta or Hudi table"},
		{files: []string{"_SUCCESS", ""}, want: ": the folder has no part file"},
	} {
		dir := folderOf(t, c.files...)
		g, _, err := ReadFile(dir, c.opt)
		got := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(fmt.Sprint(err), dir)), "/")
		if err == nil && outline(g) != c.want || err != nil && !strings.HasPrefix(got, c.want) {
			t.Errorf("%.20q: got %s, %v; want %s", c.files, outline(g), err, c.want)
		}
	}
}

func TestAFolderCountsAnEmptyRowOnce(t *testing.T) {
	_, report, err := ReadFile(folderOf(t, "a", "source,target\na,b\nb,c\n,\nc,a\n"), Options{})
	if text := fmt.Sprint(report, report.Notices); err != nil || !strings.Contains(text, "skipped 1 row") {
		t.Errorf("got %s, with error %v", text, err)
	}
}
