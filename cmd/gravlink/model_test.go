package main

import (
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/graphtest"
)

// fitted returns the path of a model of network.
func fitted(t *testing.T, network string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "links.model")
	succeed(t, network, append([]string{"fit", "-o", path}, flags...)...)
	return path
}

func TestModelOfAnEarlierFormat(t *testing.T) {
	packed := strings.NewReader(fileText(t, "../../ensemble/testdata/version1/plain.model.gz"))
	model := tempFile(t, "old.model", string(graphtest.Must(io.ReadAll(graphtest.Must(gzip.NewReader(packed))))))
	before, old := fileText(t, model), succeed(t, "", "missing", "--model", model)
	wantContains(t, old.stderr, "earlier format", "fitted again")
	wantEqual(t, "the file after loading", fileText(t, model), before)
	succeed(t, "", "fit", "--model", model, "-o", model)
	saved := succeed(t, "", "missing", "--model", model)
	wantEqual(t, "the list once it is saved", saved.stdout, old.stdout)
	wantEqual(t, "a notice once it is saved", strings.Contains(saved.stderr, "earlier format"), false)
}

func TestModelOnAnotherNetwork(t *testing.T) {
	model, grown := fitted(t, awkwardNetwork(60)),
		tempFile(t, "grown.csv", awkwardNetwork(60)+"newcomer,n30\nnewcomer,n31\n")
	o := succeed(t, "", "missing", grown, "--model", model, "--node", "newcomer", "-k", "3")
	wantContains(t, o.stderr, "without learning again")
	if rows := linkRows(t, o.stdout); len(rows) != 3 || rows[0][1] < "n22" || rows[0][1] > "n39" {
		t.Errorf("a newcomer beside n30 and n31 gets %v", rows)
	}
	succeed(t, "", "fit", grown, "--model", model, "-o", model)
	wantEqual(t, "saved with the other network",
		succeed(t, "", "missing", "--model", model, "--node", "newcomer", "-k", "3").stdout, o.stdout)
}

func TestInfoSaysHowWellAModelFits(t *testing.T) {
	model := fitted(t, awkwardNetwork(100))
	facts := func(stdin string, args ...string) []string {
		lines := strings.Fields(succeed(t, stdin, append(args, "info", "--model", model)...).stdout)
		wantContains(t, lines[0], "nodes,links,isolated,", ",auc_at_fit,auc_now,skill_at_fit,skill_now,headroom,stale")
		return strings.Split(lines[1], ",")
	}
	own := facts("")
	n := len(own)
	wantEqual(t, "its own network", strings.Join([]string{own[0], own[2], own[n-5], own[n-3], own[n-2], own[n-1]}, " "),
		"101 1 "+own[n-6]+" "+own[n-4]+" 0 false")
	lines := strings.Fields(succeed(t, ratings(), "info", "-", "--sides", "one", "--model", model).stdout)
	wantEqual(t, "stale on another", strings.HasSuffix(lines[1], ",true"), true)
}

func TestModelMistakes(t *testing.T) {
	model, rated := fitted(t, kite), fitted(t, "user,item\na,x\nb,y\n")
	whole, links := fileText(t, model), tempFile(t, "links.csv", "source,target,w\na,b,2\n")
	paths := strings.NewReplacer("MODEL", model, "RATED", rated, "LINKS", links, "CUT",
		tempFile(t, "cut", whole[:len(whole)-9]),
		"SWAPPED", tempFile(t, "swapped.csv", "item,user\nx,a\n"), "NEW", filepath.Join(t.TempDir(), "new"))
	for line, c := range map[string]struct {
		status int
		says   string
	}{
		"missing --model LINKS":                    {exitFailure, "not a saved gravlink model; gravlink fit makes one"},
		"missing --model CUT":                      {exitFailure, "cut short"},
		"missing --model NEW":                      {exitFailure, "new"},
		"missing --model=":                         {exitMisuse, "needs a name"},
		"missing MODEL":                            {exitMisuse, "give it to --model"},
		"missing --model MODEL -o MODEL":           {exitMisuse, "would replace the input"},
		"missing --model MODEL --method ra":        {exitMisuse, "contradict"},
		"missing --model MODEL --param beta=1":     {exitMisuse, "does not apply"},
		"missing --model MODEL --missing-share .2": {exitMisuse, "give it to gravlink fit"},
		"missing --model MODEL --directed":         {exitMisuse, "contradicts the network"},
		"missing --model MODEL --nodes LINKS":      {exitMisuse, "there is none"},
		"missing --model - -":                      {exitMisuse, "standard input"},
		"missing --model - --for -":                {exitMisuse, "standard input"},
		"score --model - -":                        {exitMisuse, "standard input"},
		"missing --model MODEL LINKS --directed": {exitFailure,
			"is undirected, and this one is directed; leave out --directed"},
		"missing --model MODEL LINKS --weight w": {exitFailure, "leave out --weight"},
		"missing --model RATED LINKS":            {exitFailure, "add --sides two"},
		"missing --model RATED SWAPPED":          {exitFailure, "add --columns user,item"},
		"compare --model MODEL":                  {exitMisuse, "info --model"},
		"fit LINKS --method ra -o NEW":           {exitMisuse, "learns nothing"},
		"fit LINKS -o NEW.csv":                   {exitMisuse, "format of its own"},
		"fit NEW -o MODEL":                       {exitFailure, "new"},
	} {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields(line)
			for i := range args {
				args[i] = paths.Replace(args[i])
			}
			invoke(t, "", args...).wantFailure(t, c.status, c.says)
		})
	}
	invoke(t, "", "missing", "--model", model, links, "--directed", "--weight", "w").wantFailure(t, exitFailure,
		"leave out --directed; leave out --weight")
	wantEqual(t, "the model after failures", fileText(t, model), whole)
	wantEqual(t, "beside it", listing(t, filepath.Dir(model)), "links.model")
	wantContains(t, succeed(t, "", "missing", "--model", rated, "--seed", "2", "--sides", "two").stderr,
		"--seed changes nothing", "--sides changes nothing")
	wantContains(t, succeed(t, "", "communities", links, "--model", rated).stderr, "--model changes nothing")
}
