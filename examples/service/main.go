// Command service answers from a saved model over HTTP on loopback, and takes new
// links while it serves. With times, a link needs a "Time"; dates are Unix seconds.
//
//	gravlink fit links.csv -o links.model
//	go run ./examples/service links.model
//
//	curl 'localhost:8080/suggestions?node=Ann&k=5&among=Bob&among=Eve&except=Eve'
//	curl localhost:8080/links --json '[{"U": "Zoe", "V": "Ann"}]'
//	curl localhost:8080/assessment
//
// A link is in the file MODEL.journal, and synced, before the answer 200, so the
// service may be killed at any moment. It never writes MODEL: each start loads whatever
// fit is there, and replays the whole journal on it. Run one service for each MODEL.
//
// A repeated link adds its weight and its event again. So when a new fit has the links
// of the journal's first lines, stop the service and delete those lines. A request
// that got no 200 may also have counted, as a whole.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/names"
)

func main() {
	port := flag.Int("port", 8080, "the port on 127.0.0.1")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: service [-port N] MODEL")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err == nil {
		log.Print("serving on http://", listener.Addr())
		err = serve(ctx, listener, flag.Arg(0))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A model never changes, so readers need no lock: a writer makes the next one and swaps it in.
type service struct {
	model   atomic.Pointer[ensemble.Model]
	writing sync.Mutex
	journal journal // under writing
}

func open(path string) (*service, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	model, err := ensemble.Load(file)
	if file.Close(); err != nil {
		return nil, err
	}
	s := &service{journal: journal{path: path + ".journal"}}
	links, err := s.journal.replay()
	if err != nil {
		return nil, err
	}
	if model, err = withLinks(model, links); err != nil {
		return nil, fmt.Errorf("%s does not suit the model: %w", s.journal.path, err)
	}
	s.model.Store(model)
	return s, nil
}

func serve(ctx context.Context, listener net.Listener, path string) error {
	s, err := open(path)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /suggestions", handler(s.suggest))
	routes.Handle("POST /links", handler(s.addLinks))
	routes.Handle("GET /assessment", handler(func(r *http.Request) (any, error) {
		return s.model.Load().Assess(r.Context())
	}))

	server := &http.Server{Handler: http.MaxBytesHandler(routes, 16<<20), ReadTimeout: time.Minute}
	// There is nothing to save, so no request is waited for.
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// badRequest marks an error as the client's.
type badRequest struct{ error }

func handler(answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch value, err := answer(r); {
		case errors.Is(err, gravlink.ErrUnknownNode):
			http.Error(w, err.Error(), http.StatusNotFound)
		case errors.As(err, new(badRequest)):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			json.NewEncoder(w).Encode(value)
		}
	}
}

type suggestion struct {
	Node  string
	Score float64
}

func (s *service) suggest(r *http.Request) (any, error) {
	model, query := s.model.Load(), r.URL.Query()
	g := model.Graph()
	k, err := strconv.Atoi(cmp.Or(query.Get("k"), "10"))
	if err != nil || k < 0 || k > 1000 {
		return nil, badRequest{errors.New("k must be from 0 to 1000")}
	}
	node, err := names.FindOn(g, gravlink.FirstSide, query.Get("node"))
	if err != nil {
		return nil, err
	}
	var filters []gravlink.Option
	if query.Has("among") {
		filters = append(filters, gravlink.Among(targets(g, query["among"])...))
	}
	for _, v := range targets(g, query["except"]) {
		if v != node {
			filters = append(filters, gravlink.Except(gravlink.Pair{U: node, V: v}))
		}
	}
	links, err := gravlink.TopMissingFor(r.Context(), model, node, k, filters...)
	list := make([]suggestion, len(links))
	for i, link := range links {
		list[i] = suggestion{g.Name(link.V), link.Score}
	}
	return list, err
}

// targets skips the names that are not in g, since those are never suggested anyway.
func targets(g *gravlink.Graph, list []string) (ids []int64) {
	for _, name := range list {
		if id, err := g.IDOn(gravlink.SecondSide, name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (s *service) addLinks(r *http.Request) (any, error) {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") { // which a web page cannot send unasked
		return nil, badRequest{errors.New("send application/json")}
	}
	var links []gravlink.NamedLink
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&links); err != nil {
		return nil, badRequest{err}
	} else if decoder.More() {
		return nil, badRequest{errors.New("send one array of links")}
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	changed, err := withLinks(s.model.Load(), links) // first, so that the journal gets nothing that replay would refuse
	if err != nil {
		return nil, badRequest{err}
	}
	if err := s.journal.append(links); err != nil {
		return nil, err
	}
	s.model.Store(changed)
	return map[string]int{"Links": changed.Graph().NumLinks()}, nil
}

func withLinks(model *ensemble.Model, links []gravlink.NamedLink) (*ensemble.Model, error) {
	for _, link := range links {
		if link.U == "" || link.V == "" {
			return nil, errors.New("a link needs U and V")
		} else if link.Time == 0 && model.Graph().Timed() {
			return nil, errors.New("a link needs a Time") // or it would be the oldest event
		}
	}
	return model.Apply(gravlink.Changes{AddLinks: links})
}
