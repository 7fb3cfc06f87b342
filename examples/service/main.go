// Command service answers from a saved model over HTTP on loopback, and takes new
// links while it serves. With times, a link needs a "Time"; dates are Unix seconds.
//
//	gravlink fit links.csv -o links.model
//	go run ./examples/service links.model
//
//	curl 'localhost:8080/suggestions?node=Ann&k=5&among=Bob&among=Eve&except=Eve'
//	curl 'localhost:8080/suggestions?node=Ann&inward'
//	curl 'localhost:8080/suggestions?basket=Bob&basket=Eve'
//	curl localhost:8080/links --json '[{"U": "Zoe", "V": "Ann"}, {"U": "Zoe", "V": "Bob", "Rejected": true}]'
//	curl localhost:8080/assessment
//
// A rejected pair is not suggested again until it has an event.
// With times, /next takes the same queries and lists
// repeats too. It keeps up with a stream, while /suggestions copies the graph once after a change.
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
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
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

// A state never changes, so readers need no lock: a writer makes the next one and swaps it in.
type state struct {
	graph *gravlink.Graph
	next  *ensemble.Next                  // nil without times
	model func() (*ensemble.Model, error) // is moved to the graph when first asked for
}

type service struct {
	state    atomic.Pointer[state]
	moved    atomic.Pointer[ensemble.Model] // the last model that was asked for
	rejected sync.Map                       // by names; a link cannot be a known non-link
	writing  sync.Mutex
	journal  journal // under writing
}

// A row is a link, or a suggestion that was turned down.
type row struct {
	gravlink.NamedLink
	Rejected bool `json:",omitempty"`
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
	s.moved.Store(model)
	now := &state{graph: model.Graph()}
	if now.graph.Timed() {
		if now.next, err = model.Next(context.Background()); err != nil {
			return nil, err
		}
	}
	rows, err := s.journal.replay()
	if err != nil {
		return nil, err
	}
	if now, err = s.with(now, rows); err != nil {
		return nil, fmt.Errorf("%s does not suit the model: %w", s.journal.path, err)
	}
	s.store(now, rows)
	return s, nil
}

func serve(ctx context.Context, listener net.Listener, path string) error {
	s, err := open(path)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /suggestions", handler(func(r *http.Request) (any, error) {
		model, err := s.state.Load().model()
		if err != nil {
			return nil, err
		}
		return s.suggest(r, model)
	}))
	routes.Handle("GET /next", handler(func(r *http.Request) (any, error) {
		if next := s.state.Load().next; next != nil {
			return s.suggest(r, next)
		}
		return nil, badRequest{errors.New("the model was fitted without times")}
	}))
	routes.Handle("POST /links", handler(s.addLinks))
	routes.Handle("GET /assessment", handler(func(r *http.Request) (any, error) {
		model, err := s.state.Load().model()
		if err != nil {
			return nil, err
		}
		return model.Assess(r.Context())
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
		case errors.As(err, new(badRequest)) || errors.Is(err, gravlink.ErrArgument):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			json.NewEncoder(w).Encode(value)
		}
	}
}

func (s *service) addLinks(r *http.Request) (any, error) {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") { // which a web page cannot send unasked
		return nil, badRequest{errors.New("send application/json")}
	}
	var rows []row
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&rows); err != nil {
		return nil, badRequest{err}
	} else if decoder.More() {
		return nil, badRequest{errors.New("send one array of links")}
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	changed, err := s.with(s.state.Load(), rows) // first, so that the journal gets nothing that replay would refuse
	if err != nil {
		return nil, badRequest{err}
	}
	if err := s.journal.append(rows); err != nil {
		return nil, err
	}
	s.store(changed, rows)
	return map[string]int{"Links": changed.graph.NumLinks()}, nil
}

// with returns the state after some rows, at a cost that does not depend on the size of the graph.
func (s *service) with(old *state, rows []row) (now *state, err error) {
	var changes gravlink.Changes
	for _, r := range rows {
		switch {
		case r.U == "" || r.V == "":
			return nil, errors.New("a link needs U and V")
		case r.Rejected:
			changes.AddNonLinks = append(changes.AddNonLinks, r.NamedLink)
		case r.Time == 0 && old.graph.Timed():
			return nil, errors.New("a link needs a Time") // or it would be the oldest event
		default:
			changes.AddLinks = append(changes.AddLinks, r.NamedLink)
		}
	}
	if now = new(state); old.next != nil {
		now.next, err = old.next.Apply(changes)
		now.graph = now.next.Graph()
	} else {
		now.graph, err = old.graph.Apply(changes)
	}
	now.model = sync.OnceValues(func() (*ensemble.Model, error) {
		model, err := s.moved.Load().On(now.graph)
		if err == nil {
			s.moved.Store(model)
		}
		return model, err
	})
	return now, err
}

func (s *service) store(now *state, rows []row) {
	for _, r := range rows {
		if pair := [2]string{r.U, r.V}; r.Rejected {
			s.rejected.Store(pair, true)
		} else {
			s.rejected.Delete(pair)
		}
	}
	s.state.Store(now)
}
