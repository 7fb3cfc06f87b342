package main

import (
	"html"
	"path/filepath"
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	network := tempFile(t, "links.csv", awkwardNetwork(40)+"n20,n20\n")
	nodes := tempFile(t, "nodes.csv", "name,team\nn20,red\nn21,blue\n")
	path := filepath.Join(t.TempDir(), "report.html")
	succeed(t, "", "report", network, "--nodes", nodes, "--method", "katz", "--param", "beta=0.02", "-k", "3", "-o",
		path)
	page := fileText(t, path)
	wantContains(t, page, "<title>links.csv", "41 nodes", "separator comma", "1 self-loop", "nodes.csv", "beta = 0.02")
	wantEqual(t, "rows", strings.Count(page, "<template>"), 2*3)
	wantEqual(t, "a folder is named", strings.Contains(page, filepath.Dir(filepath.Dir(network))), false)

	first := linkRows(t, onKarate(t, "missing", "--method", "ra").stdout)[0]
	page = onKarate(t, "report", "--method", "ra", "--title", "The club").stdout
	wantContains(t, page, "<title>The club",
		`aria-live="polite"><h3><bdi>`+first[0]+`</bdi> <span class="joint">and</span> <bdi>`+first[1]+"<")
}

func TestReportOfASavedModel(t *testing.T) {
	model := filepath.Join(t.TempDir(), "club.model")
	succeed(t, "a,b\nb,c\nc,d\n", "fit", "--false-share", "0.2", "--seed", "7", "-o", model)
	wantContains(t, succeed(t, "", "report", "--model", model).stdout, "the saved model club.model",
		"20% of the links are false", "<dd>7</dd>")
}

func TestReportWarnsAndRefuses(t *testing.T) {
	wantContains(t, succeed(t, "a,b\nb,c\n", "report").stderr, "missing links: untested")
	invoke(t, "", "report", "-k", "0").wantFailure(t, exitMisuse, "at least 1")
	invoke(t, "", "report", "-o", filepath.Join(t.TempDir(), "report.pdf")).wantFailure(t, exitMisuse, ".html")
}

func TestTheReportSuggestsCommandsForItsOwnNetwork(t *testing.T) {
	network := tempFile(t, "my links.csv", "from node,to,kind\na,b,x\nb,c,x\nc,d,x\na,c,x\n")
	labels := tempFile(t, "marks.csv", "source,target,label\na,d,0\n")
	page := html.UnescapeString(succeed(t, "", "report", "--directed", "-k2", network, "--columns=from node,to",
		"--labels", labels, "--method", "katz", "--param", "beta=0.02", "--title", "T").stdout)
	const flags = "'my links.csv' --directed --columns 'from node,to' "
	wantContains(t, page,
		"gravlink missing "+flags+"--labels marks.csv --method katz --param beta=0.02 -k 1000 -o missing.csv",
		"gravlink report "+flags+"--method katz --param beta=0.02 --labels labels.csv")
	first, second := tempFile(t, "nodes.csv", "name,x\na,1\n"), tempFile(t, "nodes.csv", "name,y\na,1\n")
	page = succeed(t, "a,b\n", "report", "-", "--method", "ra", "--nodes", first, "--nodes", second).stdout
	wantContains(t, page, filepath.Base(filepath.Dir(first))+"/nodes.csv", filepath.Base(filepath.Dir(second))+"/nodes")
	wantContains(t, succeed(t, "a,b\nb,c\n", "report", "--method", "ra").stdout, "gravlink spurious FILE --method ra")
	wantContains(t, succeed(t, "", "report", "--method", "ra", "-k", "1").stdout, "gravlink missing --method ra -k")
}
