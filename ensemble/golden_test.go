package ensemble

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/saved"
)

var writeModels = flag.Bool("write-models", false,
	"write the files of the present format into testdata; never for one that was released")

// promisedAnswers adds scores of pairs of every sort to answersOf, before and after a change.
func promisedAnswers(m *Model) (answers []answer) {
	values := kind{layers: m.Graph().Layers()}.values(2, 6*kindNodes)
	changed := graphtest.Must(m.Apply(gravlink.Changes{
		AddNodes: []gravlink.NamedNode{{Name: "alone", Side: gravlink.FirstSide}},
		AddLinks: []gravlink.NamedLink{{U: "new", V: "n5", Values: values}, {U: "one", V: "other", Values: values}},
	}))
	for _, m := range []*Model{m, changed} {
		answers = append(answers, graphtest.Must(answersOf(m))...)
		g := m.Graph()
		for _, first := range []string{"n0", "n7", "n40", "hub", "rowed", "alone", "new", "one"} {
			for _, second := range []string{"n3", "n9", "n12", "n41", "n60"} {
				if u, err := g.IDOn(gravlink.FirstSide, first); err == nil {
					score := graphtest.Must(m.Score(u, graphtest.Must(g.IDOn(gravlink.SecondSide, second))))
					answers = append(answers, answer{"score " + first + " " + second, score})
				}
			}
		}
	}
	return answers
}

func unpacked(path string) []byte {
	packed := bytes.NewReader(graphtest.Must(os.ReadFile(path)))
	return graphtest.Must(io.ReadAll(graphtest.Must(gzip.NewReader(packed))))
}

func loadKept(path string) (*Model, error) { return Load(bytes.NewReader(unpacked(path))) }

func TestFilesOfVersion1OpenWhole(t *testing.T) {
	usual := Fitting{Seed: 1, MissingShare: DefaultMissingShare, FalseShare: DefaultFalseShare}
	for name, want := range map[string]Fitting{
		"plain": usual, "attributes": usual, "directed": usual, "two-sided": usual,
		"settings": {Seed: 9, MissingShare: 0.3, FalseShare: 0.02, Horizon: 60},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := unpacked("testdata/version1/" + name + ".model.gz")
			m := graphtest.Must(Load(bytes.NewReader(file)))
			text, network := sectionsIn(file)
			var old struct {
				Odds     struct{ Check learn.Check }
				Forecast *struct{ Model struct{ Check learn.Check } }
				Notes    map[string]string
			}
			if err := json.Unmarshal(text, &old); err != nil {
				t.Fatal(err)
			}
			if !m.Refitted() || m.Fitting() != want || len(old.Notes) == 0 || !maps.Equal(m.learned.Notes, old.Notes) {
				t.Errorf("refitted: %v, with %+v and the notes %q", m.Refitted(), m.Fitting(), m.learned.Notes)
			}
			if _, now := sectionsOf(m); !bytes.HasPrefix(now, network) {
				t.Error("the network changed")
			}
			was := old.Odds.Check
			if old.Forecast != nil {
				was = old.Forecast.Model.Check
			}
			if m.Forecasts() != (old.Forecast != nil) || m.AUC() < was.AUC-was.Noise {
				t.Errorf("the AUC went from %.3f to %.3f", was.AUC, m.AUC())
			}
			if graphtest.Must(Load(bytes.NewReader(fileOf(m)))).Refitted() {
				t.Error("it was saved in the old format")
			}
		})
	}
}

func TestFilesOfThisVersionKeepTheirAnswers(t *testing.T) {
	folder := fmt.Sprint("testdata/version", saved.Version)
	if *writeModels {
		writeFiles(t, folder)
	}
	paths, _ := filepath.Glob(folder + "/*.model.gz")
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		m, err := loadKept(path)
		if err != nil {
			t.Fatal(path, ": ", err)
		}
		got := promisedAnswers(m)
		want := slices.Collect(strings.Lines(string(graphtest.Must(os.ReadFile(strings.TrimSuffix(path,
			"model.gz") + "txt")))))
		if len(got) != len(want) {
			t.Fatalf("%s gives %d answers, not %d", path, len(got), len(want))
		}
		for i, line := range want {
			about, number, _ := strings.Cut(strings.TrimSpace(line), "\t")
			// Another processor may round differently.
			if value := graphtest.Must(strconv.ParseFloat(number, 64)); got[i].About != about ||
				!(math.Abs(got[i].Value-value) <= 1e-4*math.Abs(value)) {
				t.Errorf("%s, answer %d: %v, want %s %v; other answers need a new version", path, i+1, got[i], about,
					value)
				break
			}
		}
	}
}

// withSomeKnown gives g known non-links, and labels of both kinds.
func withSomeKnown(g *gravlink.Graph) *gravlink.Graph {
	var c gravlink.Changes
	for u, v := range graphtest.PossiblePairs(g) {
		if row := (gravlink.NamedLink{U: g.Name(u), V: g.Name(v)}); (u+7*v)%89 == 0 {
			c.AddNonLinks = append(c.AddNonLinks, row)
		} else if weight, linked := g.LinkWeight(u, v); (u+v)%5 == 0 && linked || (u+3*v)%211 == 0 {
			c.Labels = append(c.Labels, gravlink.Label{U: row.U, V: row.V, Confirmed: weight > 1 || u%9 == 0})
		}
	}
	return graphtest.Must(g.Apply(c))
}

// writeFiles writes models that between them have every column, and hubs to sample.
func writeFiles(t *testing.T, folder string) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	covered := map[string]bool{}
	unnumbered := func(column string) string {
		return strings.TrimLeft(strings.TrimPrefix(column, "table"), " 0123456789")
	}
	for name, k := range map[string]kind{"plain": {}, "attributes": {gravlink.Weighted, true},
		"directed": kinds[len(kinds)-2], "two-sided": kinds[len(kinds)-1]} {
		log := k.log(kindNodes)
		if k.layers&gravlink.Timed != 0 {
			for i := range 300 { // more than a sample holds
				log.Rows = append(log.Rows,
					gravlink.NamedLink{U: "hub", V: nodeName(3 * i), Values: k.values(1+i%3, i)})
			}
		}
		g := k.withRows(log.Graph(), kindNodes)
		if name == "attributes" {
			g = withSomeKnown(g)
		}
		if k.table {
			newcomer := k.rows(10, 11)
			newcomer.Names[0] = "rowed"
			g = graphtest.Must(g.Apply(gravlink.Changes{Rows: []gravlink.Table{newcomer}}))
		}
		m := thinned(graphtest.Must(Fit(context.Background(), g, Seed(1))).WithNote("about", name))
		for _, column := range m.learned.Columns {
			covered[unnumbered(column)] = true
		}
		var file, answers bytes.Buffer
		packer := graphtest.Must(gzip.NewWriterLevel(&file, gzip.BestCompression))
		for _, a := range promisedAnswers(m) {
			fmt.Fprintf(&answers, "%s\t%.9g\n", a.About, a.Value)
		}
		path := filepath.Join(folder, name)
		if err := errors.Join(m.Save(packer), packer.Close(), os.WriteFile(path+".model.gz", file.Bytes(), 0o666),
			os.WriteFile(path+".txt", answers.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for _, k := range kinds {
		if missed := slices.DeleteFunc(slices.Clone(k.model().learned.Columns), func(c string) bool {
			return covered[unnumbered(c)]
		}); len(missed) > 0 {
			t.Errorf("no file has these columns of a network that is %s: %q", k, missed)
		}
	}
}

// thinned keeps two members of each ensemble, for a small file. Their MLPs still read every column.
func thinned(m *Model) *Model {
	var thin func(value any)
	thin = func(value any) {
		fields, _ := value.(map[string]any)
		for name, field := range fields {
			if members, ok := field.([]any); ok && name == "Members" {
				fields[name] = members[:min(len(members), 2)]
			}
			thin(field)
		}
	}
	learned, network := sectionsOf(m)
	root := parsed(learned)
	thin(root)
	return graphtest.Must(loadSections(graphtest.Must(json.Marshal(root)), network))
}

func TestATypedFileOfThisVersionKeepsItsAnswers(t *testing.T) {
	path := fmt.Sprint("testdata/version", saved.Version, "/typed")
	answers := func(m *Typed) (scores []float64) {
		for _, f := range slices.Concat(topFacts(m, 20),
			graphtest.Must(gravlink.TopSpuriousFacts(t.Context(), m, 20))) {
			scores = append(scores, f.Score)
		}
		return scores
	}
	if *writeModels {
		m := graphtest.Must(FitTyped(t.Context(), graphtest.Typed(graphtest.People(16, 1)[4:])))
		var file bytes.Buffer
		packer := gzip.NewWriter(&file)
		if err := errors.Join(m.Save(packer), packer.Close(), os.WriteFile(path+".gz", file.Bytes(), 0o666),
			os.WriteFile(path+".json", graphtest.Must(json.Marshal(answers(m))), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	var want []float64
	err := json.Unmarshal(graphtest.Must(os.ReadFile(path+".json")), &want)
	got := answers(graphtest.Must(LoadTyped(bytes.NewReader(unpacked(path + ".gz")))))
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-4*b }) {
		t.Errorf("got %v, want %v, %v; other answers need a new version", got, want, err)
	}
}
