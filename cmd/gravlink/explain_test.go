package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/samples"
)

func TestExplainAsJSONLines(t *testing.T) {
	pairs := tempFile(t, "pairs.csv", "Cosette,Gavroche\n")
	for method, family := range map[string]string{"auto": "", "lpca": "force", "ra": "neighbour"} {
		source := []string{"--method", method}
		if method == "auto" {
			source = []string{"--model", fitted(t, samples.LesMiserables)}
		}
		run := func(args ...string) string { return succeed(t, "", append(args, source...)...).stdout }
		score := parseFloat(t, dataRows(t, run("score", pairs), "source,target,linked,score")[0][3])
		lines, text := run("explain", "Cosette", "Gavroche", "--format", "jsonl"), run("explain", "Cosette", "Gavroche")
		wantContains(t, lines, `"family":"`+family)
		for line := range strings.Lines(lines) {
			var r map[string]any
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "fields", fmt.Sprint(slices.Sorted(maps.Keys(r))),
				"[effect family linked nodes score source target text values]")
			wantEqual(t, "pair", fmt.Sprint(r["source"], r["target"], r["linked"], r["score"]),
				fmt.Sprint("Cosette", "Gavroche", false, score))
			if nodes := r["nodes"].([]any); !slices.Contains(nodes, "Cosette") && !slices.Contains(nodes, "Gavroche") {
				t.Errorf("the nodes are %v", nodes)
			}
			wantContains(t, text, strings.TrimPrefix(r["text"].(string), "through "))
		}
	}
}

func TestExplainTakesItsFormatFromTheOutputName(t *testing.T) {
	path, args := filepath.Join(t.TempDir(), "why.jsonl"), []string{"explain", "a", "c", "--method", "cn"}
	succeed(t, kite, append(args, "-o", path)...)
	wantContains(t, fileText(t, path), `{"source":"a","target":"c","linked":false,"score":2,"family":"neighbour",`+
		`"nodes":["a","c","b"],"values":{"links":2,"share":0.5},"effect":1,"text":"through b"}`+"\n")
	succeed(t, kite, append(args, "-o", path, "--format", "text")...)
	wantContains(t, fileText(t, path), "Score by cn")
	invoke(t, kite, append(args, "--format", "csv")...).wantFailure(t, exitMisuse, "text or jsonl")
}

func TestAGapAmongTheValuesIsNull(t *testing.T) {
	e := explanation{}
	e.Reasons = []explain.Reason{{Values: map[string]float64{"age": math.NaN()}}}
	var out strings.Builder
	wantEqual(t, "error", e.writeJSONLines(&out), nil)
	wantContains(t, out.String(), `"values":{"age":null}`)
}
