package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gravlink/gravlink/internal/csr"
)

// shopLog has 30 customers who each come once a week, and buy their own product or one of the two after it.
func shopLog() string {
	text := []byte("customer,product,date\n")
	for i := range 900 {
		day := time.Date(2024, 1, 1+i*7/30, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		text = fmt.Appendf(text, "c%d,p%d,%s\n", i%30, (i%30+i/30%3)%30, day)
	}
	return string(text)
}

const nextHeader = "source,target,linked,score"

func column(rows [][]string, at int) string {
	return strings.Join(slices.Sorted(slices.Values(csr.Map(rows, func(row []string) string { return row[at] }))), " ")
}

func TestNextListsRepeatsFromAFileOrAModel(t *testing.T) {
	log, model := tempFile(t, "shop.csv", shopLog()), filepath.Join(t.TempDir(), "shop.model")
	onLog := func(args ...string) outcome {
		return succeed(t, "", slices.Concat(args[:1], []string{log, "--time", "date", "--horizon", "28d"}, args[1:])...)
	}
	list := onLog("next", "--node", "c4", "-k", "3").stdout
	rows := dataRows(t, list, nextHeader)
	wantEqual(t, "products", column(rows, 1)+" "+column(rows, 2), "p4 p5 p6 true true true")
	if score := parseFloat(t, rows[2][3]); score < 0.8 {
		t.Errorf("a sure repeat scores %v", score)
	}
	onLog("fit", "-o", model)
	wantEqual(t, "from a model", succeed(t, "", "next", "--model", model, "--node", "c4", "-k", "3").stdout, list)
	wantContains(t, onLog("score", tempFile(t, "pairs.csv", "c4,"+rows[0][1]), "--next").stdout, rows[0][3])
	wantContains(t, onLog("explain", "c4", "p4", "--next").stdout, "Probability of an event",
		"10 events, in 4 of the last 12 weeks")
	wantEqual(t, "customers", column(dataRows(t, onLog("next", "--node", "p4", "--inward", "-k", "3").stdout,
		nextHeader), 0), "c2 c3 c4")
	wantContains(t, succeed(t, "", "compare", log, "--time", "date", "--task", "next", "--repeats", "1").stdout,
		"auto", "frequent", "latest", "decayed")
}

func TestBasketsAndInwardListsWithoutTimes(t *testing.T) {
	log := tempFile(t, "shop.csv", shopLog())
	rows := linkRows(t, succeed(t, "", "missing", log, "--method", "cosine", "--basket", "p4", "-k", "2").stdout)
	wantEqual(t, "similar products", column(rows, 0)+column(rows, 1), " p3 p5")
	rows = linkRows(t, succeed(t, "", "missing", log, "--method", "cosine", "--node", "p4", "--inward", "-k",
		"2").stdout)
	wantEqual(t, "likely customers", column(rows, 0)+" "+column(rows, 1), "c1 c5 p4 p4")
}

func TestMisusesOfNext(t *testing.T) {
	log := tempFile(t, "shop.csv", shopLog())
	for line, cause := range map[string]string{
		"next":                                        "--time",
		"next --time date --method ra":                "only auto",
		"missing --inward":                            "needs --node",
		"missing --basket p1 --node c1":               "one list",
		"compare --task next":                         "--time",
		"compare --task next --time date --method ra": "frequent",
	} {
		invoke(t, "", append(strings.Fields(line), log)...).wantFailure(t, exitMisuse, cause)
	}
}
