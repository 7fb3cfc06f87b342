package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func fieldFolder(t *testing.T) string {
	if os.Getenv("GRAVLINK_DATA") == "" {
		t.Skip("GRAVLINK_DATA is not set")
	}
	return filepath.Join(os.Getenv("GRAVLINK_DATA"), "field")
}

// load reads a network with the command's flags, and returns it with what the command said.
func load(t *testing.T, args ...string) (g *gravlink.Graph, said string) {
	var stderr strings.Builder
	a := &app{console: newConsole(&stderr)}
	defer a.console.close()
	flags := a.rootCommand().PersistentFlags()
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	g, err := a.loadGraph(flags.Args())
	return g, fmt.Sprint(&stderr, err)
}

var suggestedFlag = regexp.MustCompile(`(?:; use|, or) (--[a-z-]+) (\S+)`)

// answers returns the networks that the suggestions of each error lead to. The
// first suggestion is the only one unless it says when it applies.
func answers(t *testing.T, args ...string) (all []*gravlink.Graph) {
	g, said := load(t, args...)
	if g != nil {
		return []*gravlink.Graph{g}
	}
	for _, flag := range suggestedFlag.FindAllStringSubmatch(said, -1) {
		if flag[2] != "to" && flag[2] != "if" && !slices.Contains(args, flag[1]) {
			all = append(all, answers(t, slices.Concat(args, flag[1:])...)...)
		}
	}
	return all
}

func TestEveryFileFromTheField(t *testing.T) {
	dir := fieldFolder(t)
	for _, line := range strings.Split(strings.TrimSpace(fileText(t, filepath.Join(dir, "expected.tsv"))), "\n")[1:] {
		row := strings.Split(line, "\t")
		path, mayAsk, flags := filepath.Join(dir, row[0]), row[1] == "ask", strings.Fields(row[2])
		isRight := func(g *gravlink.Graph) bool {
			first, second, named := strings.Cut(row[5], ",")
			u, errU := g.IDOn(gravlink.FirstSide, first)
			v, errV := g.IDOn(gravlink.SecondSide, second)
			return fmt.Sprint(g.NumNodes(), g.NumLinks()) == row[3]+" "+row[4] &&
				(!named || errU == nil && errV == nil && g.HasLink(u, v))
		}
		if g, said := load(t, path); g == nil && !mayAsk || g != nil && !isRight(g) {
			t.Errorf("%s: %s", row[0], said)
		} else if all := answers(t, path); all != nil && !slices.ContainsFunc(all, isRight) {
			t.Errorf("%s: no suggestion gives the right network: %s", row[0], said)
		}
		if g, said := load(t, append(flags, path)...); len(flags) > 0 && !isRight(g) {
			t.Errorf("%s %s: %s", row[0], flags, said)
		}
	}
}

func TestNodeTablesDirectionAndTimesFromTheField(t *testing.T) {
	t.Chdir(filepath.Join(fieldFolder(t), "more"))
	const movies = "ratings.dat --sides two --nodes users.dat --nodes-side first --nodes movies.dat --nodes-side second"
	for args, want := range map[string]string{
		"trees.csv --nodes text-first-row.csv":                   "use --nodes-header no if it is a node",
		"trees.csv --nodes text-first-row.csv --nodes-header no": "7 nodes, 1 of them new",
		"trees.csv --nodes text-first-row.tsv":                   "use --nodes-header no if it is a node",
		"net.csv --nodes n-emb.parquet":                          "features (features)",
		"net.csv --nodes n-emb2.parquet":                         "text (genres); features (embedding)",
		"net.csv --nodes emb.jsonl":                              "features (embedding)",
		"net.csv --nodes emb-str.csv":                            "features (embedding)",
		"net.csv --nodes n-f16.parquet":                          "features (e0, e1,",

		"bnet.inter --nodes x.user": "categories (age:token, gender:token, occupation:token, zip",
		"bnet.inter --nodes x.item": "text (movie_title:token_seq, class:token_seq); features (emb",

		"net.csv --nodes n-index.parquet":  "20 nodes, 0 of them new",
		"net.csv --nodes n-index2.parquet": "20 nodes, 0 of them new",
		"net.csv --nodes twitchg.csv":      "use --nodes-key numeric_id",
		"net.csv --nodes twitchg.csv --nodes-key numeric_id": "0 of them new; 0 nodes of the network not in it; " +
			"numbers (views",
		"ratings.dat --sides two --nodes users.dat": "use --nodes-side first",
		movies:                                            "movies.dat: 18 nodes of the second side, 3 of them new",
		"pd-index-dir.parquet --directed":                 "source,target\n1,2\n1,3\n",
		"pd-index-user.parquet":                           "columns user_id and item_id",
		"g-nodefault.gexf --directed":                     "16 links",
		"m-nested.graphml --directed":                     "16 links",
		"year-first.csv --time date":                      "or --date-order ymd if the year comes first",
		"yy-mm-dd-dash.csv --time time":                   "or --date-order ymd",
		"two-digit-year.csv --time time":                  "either century; use --date-order dmy",
		"last-update.csv --time last_update":              "\nash,birch,25000\n",
		"date-yyyy-mm.xlsx --time when":                   "\nash,birch,1709285400\n",
		"date-german.xlsx --time when":                    "\nash,birch,1709285400\n",
		"compact-float.csv --time time":                   "\nash,birch,1709251200\n",
		"compact-with-zero.csv --time time":               `line 4: cannot read the time "0"`,
		"zone-name.csv --time time":                       "it names its zone, EST",
		"zone-javascript.csv --time time":                 "\nash,birch,1709290800\n",
		"g-tz.gexf --time start":                          "\nash,birch,1709262000\n",
		"g-spells.gexf --time start":                      "\nash,birch,2001\n",
		"g-stamps.gexf --time timestamp":                  "\nelm,oak,2007\nfir,oak,2008\n",
		"d-strict.dot --weight weight":                    "\nash,birch,5\n",
		"year-first.csv --time date --date-order ymd":     "\nash,birch,1703894400\n",
		"two-digit-year.csv --time time --date-order dmy": "\nash,birch,-63158400\nash,cedar,-31536000\n",
	} {
		var links strings.Builder
		g, said := load(t, strings.Fields(args)...)
		if graphio.WriteEdgeList(&links, g); !strings.Contains(said+links.String(), want) {
			t.Errorf("%s: got %s %.100q, want %q", args, said, &links, want)
		}
	}
}
