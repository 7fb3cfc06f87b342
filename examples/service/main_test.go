package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
)

type client struct {
	t    *testing.T
	url  string
	stop func()
}

func start(t *testing.T, path string) client {
	listener := graphtest.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- serve(ctx, listener, path) }()
	c := client{t, "http://" + listener.Addr().String(), sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})}
	t.Cleanup(c.stop)
	return c
}

func (c client) call(want int, method, path, body string) string {
	request := graphtest.Must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	response := graphtest.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	text := string(graphtest.Must(io.ReadAll(response.Body)))
	if response.StatusCode != want {
		c.t.Errorf("%s %s: status %d, want %d: %s", method, path, response.StatusCode, want, text)
	}
	return text
}

func (c client) suggestions(query string) (list []suggestion) {
	if err := json.Unmarshal([]byte(c.call(http.StatusOK, "GET", "/suggestions?"+query, "")), &list); err != nil {
		c.t.Error(err)
	}
	return list
}

var karateModel = sync.OnceValue(func() *ensemble.Model {
	return graphtest.Must(ensemble.Fit(context.Background(), graphtest.Karate()))
})

func savedModel(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "karate.model")
	if err := graphio.ReplaceFile(path, karateModel().Save); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadersAndAWriterAndARestart(t *testing.T) {
	const newcomers = 8
	// A smaller network would be fitted again, and at another point after a restart.
	path, g := filepath.Join(t.TempDir(), "links.model"), graphtest.Clustered(120, 3, 1)
	if err := graphio.ReplaceFile(path, graphtest.Must(ensemble.Fit(t.Context(), g)).Save); err != nil {
		t.Fatal(err)
	}
	c := start(t, path)
	var readers sync.WaitGroup
	writing, finish := context.WithCancel(t.Context())
	for reader := range 3 {
		readers.Add(1)
		go func() {
			defer readers.Done()
			for first := true; first || writing.Err() == nil; first = false {
				if list := c.suggestions(fmt.Sprint("k=3&node=", 10+reader)); len(list) != 3 {
					t.Errorf("a reader gets %v", list)
				}
			}
		}()
	}
	for i := range newcomers {
		c.call(http.StatusOK, "POST", "/links",
			fmt.Sprintf(`[{"U": "new%d", "V": "5"}, {"U": "new%[1]d", "V": "6"}]`, i))
		if list := c.suggestions(fmt.Sprint("node=new", i)); len(list) != 10 {
			t.Errorf("a newcomer gets %v", list)
		}
	}
	finish()
	readers.Wait()

	// What a crash would leave is the folder as it is now.
	left := filepath.Join(t.TempDir(), filepath.Base(path))
	if err := os.CopyFS(filepath.Dir(left), os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	afterCrash := start(t, left)
	for i := range newcomers {
		query := fmt.Sprint("node=new", i)
		if got, want := afterCrash.suggestions(query), c.suggestions(query); !slices.Equal(got, want) {
			t.Errorf("after a crash, %s gets %v, not %v", query, got, want)
		}
	}
	c.call(http.StatusOK, "POST", "/links", `[{"U": "last", "V": "1"}]`)
	want := c.suggestions("node=last")
	c.stop()
	if got := start(t, path).suggestions("node=last"); !slices.Equal(got, want) {
		t.Errorf("after a stop, the last node gets %v, not %v", got, want)
	}
}

func TestStoppingKeepsANewFit(t *testing.T) {
	path := savedModel(t)
	c := start(t, path)
	c.call(http.StatusOK, "POST", "/links", `[{"U": "new", "V": "1"}]`)
	if err := os.WriteFile(path, []byte("a new fit"), 0o600); err != nil {
		t.Fatal(err)
	}
	if c.stop(); string(graphtest.Must(os.ReadFile(path))) != "a new fit" {
		t.Error("the old model was written over the new one")
	}
}

func TestANewFitGetsEachLinkOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weighted.model")
	for fits := range 3 {
		text := fmt.Sprintf("source,target,weight\na,b,2\nb,fit%d,3\n", fits)
		g, _, err := graphio.Read(strings.NewReader(text), graphio.Options{Weight: "weight"})
		if err != nil {
			t.Fatal(err)
		}
		if err := graphio.ReplaceFile(path, graphtest.Must(ensemble.Fit(t.Context(), g)).Save); err != nil {
			t.Fatal(err)
		}
		g = graphtest.Must(open(path)).state.Load().graph
		a, b := graphtest.Must(g.ID("a")), graphtest.Must(g.ID("b"))
		if weight, _ := g.LinkWeight(a, b); weight != float64(2+10*fits) {
			t.Errorf("after %d fits, the link weighs %v", fits, weight)
		}
		c := start(t, path)
		c.suggestions(fmt.Sprint("node=fit", fits))
		c.call(http.StatusOK, "POST", "/links", `[{"U": "a", "V": "b", "Weight": 10}]`)
		c.call(http.StatusBadRequest, "POST", "/links", `[{"U": "a", "V": "b"}, {"U": "a", "V": "b", "Time": 1}]`)
		c.stop()
	}
}

func writeJournal(t *testing.T, model, text string) {
	if err := os.WriteFile(model+".journal", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyATornLastLineIsDropped(t *testing.T) {
	const whole, torn = `[{"U":"whole","V":"1"}]` + "\n", `[{"U":"torn","V":"1"},{"U`
	path := savedModel(t)
	writeJournal(t, path, whole+torn)
	c := start(t, path)
	c.call(http.StatusOK, "POST", "/links", `[{"U": "next", "V": "1"}]`)
	c.stop()
	c = start(t, path)
	c.suggestions("node=whole")
	c.suggestions("node=next")
	c.call(http.StatusNotFound, "GET", "/suggestions?node=torn", "")

	writeJournal(t, path, "\n"+strings.TrimSpace(whole)) // as an editor may leave it
	c = start(t, path)
	c.suggestions("node=whole")

	writeJournal(t, path, whole+torn+"\n"+whole)
	if _, err := open(path); err == nil || !strings.Contains(err.Error(), ".journal:2:") {
		t.Errorf("a damaged line gives the error %v", err)
	}
}

func TestNothingIsAcknowledgedAfterAFailedWrite(t *testing.T) {
	path := savedModel(t)
	c := start(t, path)
	c.suggestions("node=1") // it has started
	if err := os.Remove(path + ".journal"); err != nil {
		t.Fatal(err)
	}
	c.call(http.StatusInternalServerError, "POST", "/links", `[{"U": "new", "V": "1"}]`)
	writeJournal(t, path, `[{"U":"ne`) // as a full disk would leave it
	c.call(http.StatusInternalServerError, "POST", "/links", `[{"U": "new", "V": "1"}]`)
	c.call(http.StatusNotFound, "GET", "/suggestions?node=new", "")
}

func TestALinkOfALogNeedsItsTime(t *testing.T) {
	g, _, err := graphio.Read(strings.NewReader("source,target,time\na,b,1\nb,c,2\n"), graphio.Options{Time: "time"})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "log.model")
	if err := graphio.ReplaceFile(path, graphtest.Must(ensemble.Fit(t.Context(), g)).Save); err != nil {
		t.Fatal(err)
	}
	c := start(t, path)
	c.call(http.StatusBadRequest, "POST", "/links", `[{"U": "a", "V": "c"}]`)
	c.call(http.StatusOK, "POST", "/links", `[{"U": "a", "V": "c", "Time": 3}]`)
}

func TestFiltersAndMistakes(t *testing.T) {
	c := start(t, savedModel(t))
	// 1 is linked to 2 already, and not to 10, 17 or 34.
	if list := c.suggestions("node=1&among=2&among=17&among=34&among=nobody&except=34&except=1"); len(list) != 1 ||
		list[0].Node != "17" {
		t.Errorf("with filters: %v", list)
	}
	c.call(http.StatusNotFound, "GET", "/suggestions?node=nobody", "")
	c.call(http.StatusBadRequest, "GET", "/suggestions?node=1&k=-1", "")
	for _, body := range []string{`{`, `[{"source": "1", "target": "10"}]`, `[{"U": "1", "V": "10", "Weight": -1}]`,
		`[{"U": "1", "V": "10", "Wieght": 2}]`, `[{"U": "1", "V": "10"}] [{"U": "1", "V": "17"}]`} {
		c.call(http.StatusBadRequest, "POST", "/links", body)
	}
	var a ensemble.Assessment
	if err := json.Unmarshal([]byte(c.call(http.StatusOK, "GET", "/assessment", "")), &a); err != nil ||
		a.Now.Links != 78 || a.Stale {
		t.Errorf("assessment %+v, %v", a, err)
	}
}

func TestNextEventsBasketsInwardListsAndRejections(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.TwoSided | gravlink.Timed}
	for i := range 900 {
		b.AddNamedLinkWith(fmt.Sprint("user", i%30), fmt.Sprint("item", (i%30+i/30%3)%30),
			gravlink.Values{Time: float64(i)})
	}
	path := filepath.Join(t.TempDir(), "shop.model")
	if err := graphio.ReplaceFile(path, graphtest.Must(ensemble.Fit(t.Context(),
		graphtest.Must(b.Graph()))).Save); err != nil {
		t.Fatal(err)
	}
	c := start(t, path)
	wantNodes := func(query string, want ...string) {
		t.Helper()
		var list []suggestion
		json.Unmarshal([]byte(c.call(http.StatusOK, "GET", query, "")), &list)
		got := make([]string, len(list))
		for i, s := range list {
			got[i] = s.Node
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", query, list, want)
		}
	}
	wantNodes("/next?node=user4&k=3", "item4", "item5", "item6")
	wantNodes("/next?node=item4&k=3&inward", "user2", "user3", "user4")
	wantNodes("/suggestions?node=item4&inward&among=user4&among=user5&among=user6&except=user6", "user5")
	wantNodes("/suggestions?basket=item4&basket=gone&among=item4&among=item5", "item5")
	c.call(http.StatusBadRequest, "GET", "/next?basket=gone", "")

	c.call(http.StatusOK, "POST", "/links",
		`[{"U": "new", "V": "item9", "Time": 901}, {"U": "new", "V": "item8", "Rejected": true}]`)
	c.call(http.StatusOK, "POST", "/links", `[{"U": "user4", "V": "item5", "Rejected": true}]`)
	for range 2 {
		wantNodes("/next?node=user4&k=2", "item4", "item6")
		wantNodes("/next?node=item5&k=2&inward", "user3", "user5")
		wantNodes("/next?node=new&among=item7&among=item8&among=item9", "item7", "item9")
		wantNodes("/suggestions?node=new&among=item7&among=item8&among=item9", "item7")
		c.stop()
		c = start(t, path)
	}
	start(t, savedModel(t)).call(http.StatusBadRequest, "GET", "/next?node=1", "")
}
