package spark

import (
	"bufio"
	"io"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// A job file is the graph as it was loaded, so that no executor parses the input
// again, and then the task. Names go along, since a model's samples hash them.
func writeJob(w io.Writer, g *gravlink.Graph, task []byte) error {
	if err := (*csr.Network)(g).Write(w); err != nil {
		return err
	}
	_, err := w.Write(task)
	return err
}

func readJob(r io.Reader) (g *gravlink.Graph, task []byte, err error) {
	r = bufio.NewReader(r)
	net, err := csr.Read(r)
	if err == nil {
		task, err = io.ReadAll(r)
	}
	return (*gravlink.Graph)(net), task, err
}
