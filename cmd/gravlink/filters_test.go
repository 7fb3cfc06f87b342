package main

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryNodeNamedGetsItsOwnList(t *testing.T) {
	for _, command := range []string{"missing", "spurious"} {
		for _, method := range []string{"ra", "auto"} {
			rows := func(flags ...string) [][]string {
				return linkRows(t,
					onKarate(t, append([]string{command, "--method", method, "-k", "3"}, flags...)...).stdout)
			}
			want := slices.Concat(rows("--node", "3"), rows("--node", "9"))
			if len(want) != 6 || want[2][0] != "3" || want[3][0] != "9" {
				t.Fatalf("%s by %s: %v", command, method, want)
			}
			for _, flags := range [][]string{
				{"--node", "9", "--node", "3", "--node", "9"},
				{"--for", tempFile(t, "nodes.csv", "node\n9\n3\n")},
				{"--for", tempFile(t, "nodes.txt", "3\n"), "--node", "9"},
			} {
				if got := rows(flags...); !slices.EqualFunc(got, want, slices.Equal) {
					t.Errorf("%s by %s with %q:\n got %v\nwant %v", command, method, flags, got, want)
				}
			}
		}
	}
}

func TestFiltersApplyBeforeTheCut(t *testing.T) {
	among := []string{"2", "9", "14", "20", "31", "32", "34"}
	filters := []string{
		"--among", tempFile(t, "among.txt", strings.Join(among, "\n")),
		"--except", tempFile(t, "except.csv", "source,target\n34,2\n1,32\n1,stranger\n9,9\n"),
	}
	for _, line := range []string{"missing", "missing --per-node", "missing --node 1", "spurious",
		"spurious --node 1 --node 32"} {
		args, ownLists := strings.Fields(line+" --method ra"), strings.Contains(line, "node")
		var want [][]string
		lengths := map[string]int{}
		for _, row := range linkRows(t, onKarate(t, append(args, "-k", "1000")...).stdout) {
			list, ends := "", strings.Join(slices.Sorted(slices.Values(row[:2])), " ")
			if ownLists {
				list = row[0]
			}
			allowed := slices.Contains(among, row[1]) || !ownLists && slices.Contains(among, row[0])
			if allowed && ends != "2 34" && ends != "1 32" && lengths[list] < 2 {
				want, lengths[list] = append(want, row), lengths[list]+1
			}
		}
		o := onKarate(t, slices.Concat(args, filters, []string{"-k", "2"})...)
		if got := linkRows(t, o.stdout); len(got) < 2 || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%s:\n got %v\nwant %v", line, got, want)
		}
		wantContains(t, o.stderr, "skipped 1 pair")
	}
}

func TestBadFilters(t *testing.T) {
	invoke(t, kite, "missing", "--for", tempFile(t, "for.txt", "a\nbb\n")).wantFailure(t, exitFailure, "for.txt",
		"line 2", `"bb"`)
	invoke(t, kite, "missing", "--among", tempFile(t, "among.txt", "")).wantFailure(t, exitFailure, "among.txt")
	invoke(t, kite, "missing", "--for", "-").wantFailure(t, exitMisuse, "standard input")
	invoke(t, kite, "spurious", "--except=").wantFailure(t, exitMisuse, "--except needs")
	wantContains(t, succeed(t, kite, "missing", "--pairs-sheet", "old").stderr, "--pairs-sheet changes nothing")
	o := succeed(t, "c\n", "missing", tempFile(t, "kite.csv", kite), "--for", "-", "--method", "cn", "-k", "1")
	wantEqual(t, "nodes on standard input", o.stdout, "source,target,score\nc,a,2\n")
}

func TestScoreSkipsUnknownNodesOnRequest(t *testing.T) {
	o := succeed(t, kite, "score", "-", tempFile(t, "pairs.csv", "source,target\na,x\na,c\ny,z\n"), "--method", "cn",
		"--skip-unknown")
	wantEqual(t, "rows", o.stdout, "source,target,linked,score\na,c,false,2\n")
	wantContains(t, o.stderr, "skipped 2 pairs")
}
