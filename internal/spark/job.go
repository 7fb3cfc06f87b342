package spark

import (
	"bufio"
	"context"
	"encoding/gob"
	"io"

	"github.com/gravlink/gravlink"
)

// A job file is a stream of jobBlocks. It holds the graph as it was loaded, so
// no executor parses the input again, and it leaves out the names: no score
// depends on them.
type jobBlock struct {
	Nodes []int64 // isolated ones
	Ends  []int64 // two for each link
	Task  []byte  // in the last block
	Last  bool
}

const jobBlockIDs = 1 << 16

func writeJob(ctx context.Context, w io.Writer, g *gravlink.Graph, task []byte) error {
	encoder := gob.NewEncoder(w)
	var block jobBlock
	sendIfFull := func() error {
		if len(block.Nodes)+len(block.Ends) < jobBlockIDs {
			return nil
		}
		if err := encoder.Encode(block); err != nil {
			return err
		}
		block.Nodes, block.Ends = block.Nodes[:0], block.Ends[:0]
		return ctx.Err()
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			block.Nodes = append(block.Nodes, id)
		}
		if err := sendIfFull(); err != nil {
			return err
		}
	}
	for u, v := range g.Links() {
		block.Ends = append(block.Ends, u, v)
		if err := sendIfFull(); err != nil {
			return err
		}
	}
	block.Task, block.Last = task, true
	return encoder.Encode(block)
}

func readJob(r io.Reader) (g *gravlink.Graph, task []byte, err error) {
	decoder := gob.NewDecoder(bufio.NewReader(r))
	var builder gravlink.Builder
	var block jobBlock
	for !block.Last {
		block.Nodes, block.Ends = block.Nodes[:0], block.Ends[:0]
		if err := decoder.Decode(&block); err != nil {
			return nil, nil, err
		}
		for _, id := range block.Nodes {
			builder.AddNode(id)
		}
		for i := 1; i < len(block.Ends); i += 2 {
			builder.AddLink(block.Ends[i-1], block.Ends[i])
		}
	}
	g, err = builder.Graph()
	return g, block.Task, err
}
