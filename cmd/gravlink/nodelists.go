package main

import (
	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

// nodeLists cuts the lists of --per-node to length, and counts those that
// deserve a notice.
type nodeLists struct {
	ranking
	g *gravlink.Graph

	full, tied int // nodes

	// The list so far.
	last   gravlink.Link
	length int
}

// write takes the next asked links. They come grouped by source node, though a
// call may end anywhere.
func (n *nodeLists) write(rows *graphio.Writer, links []gravlink.Link) error {
	for i, link := range links {
		if link.U != n.last.U {
			n.length = 0
		}
		if n.length++; n.length <= n.K {
			if err := writeLinks(rows, n.g, links[i:i+1]); err != nil {
				return err
			}
		} else if link.Score == n.last.Score {
			n.tied++
		}
		if n.length == n.K {
			n.full++
		}
		n.last = link
	}
	return nil
}

func (n *nodeLists) note(c *console) {
	nodes := n.g.NumNodes()
	if n.tied > 0 {
		c.notef("tie at the cut-off for %d of %s: the order of names decided", n.tied, count(nodes, "node"))
	}
	if n.K > 0 && n.full < nodes {
		c.notef("short lists for %d of %s: fewer than the %d asked for", nodes-n.full, count(nodes, "node"), n.K)
	}
}
