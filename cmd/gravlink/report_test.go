package main

import (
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
