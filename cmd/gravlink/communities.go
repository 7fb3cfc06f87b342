package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func (a *app) communitiesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "communities [FILE]",
		Short:   "List each node's community, and whether it is a core node",
		Example: "  gravlink communities links.csv",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if len(files) > 0 {
				a.noteUnused(cmd, "communities come from FILE alone", "model")
				a.model.path = ""
			}
			return a.writeOutput(cmd.Context(), func(w io.Writer) error {
				g, err := a.loadGraph(files)
				if err != nil {
					return err
				}
				a.noteSkeleton(g, "LPCA")
				c := gravlink.DetectCommunities(g)
				if err := a.writeCommunities(w, c); err != nil {
					return err
				}
				a.noteCollapse(c)
				return nil
			})
		},
	}
	a.addUnusedMethodFlag(cmd, "lpca", "communities always come from LPCA's attractive force")
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) writeCommunities(w io.Writer, c *gravlink.Communities) error {
	g := c.Graph()
	columns := withSide(g, "node", "community", "core")
	return a.writeRows(w, columns, func(rows *graphio.Writer) error {
		for id := range g.NodeIDs() {
			community, _ := c.Of(id) // it is a node
			cells := [...]graphio.Cell{graphio.Name(g.Name(id)), graphio.Int(community), graphio.Bool(c.IsCore(id)),
				graphio.Int(int(g.Side(id)))}
			if err := rows.Write(cells[:len(columns)]...); err != nil {
				return err
			}
		}
		return nil
	})
}

// noteCollapse says when one community has swallowed all or nearly all of the network.
func (a *app) noteCollapse(c *gravlink.Communities) {
	g, sizes := c.Graph(), map[int]int{}
	var linked, largest int
	for id := range g.NodeIDs() {
		if community, err := c.Of(id); err == nil && g.Degree(id) > 0 {
			sizes[community]++
			linked, largest = linked+1, max(largest, sizes[community])
		}
	}
	if linked > 0 && 10*largest >= 9*linked {
		a.console.notef("LPCA's communities collapse: one community holds %d of the %d nodes with links. "+
			"Only a node with no neighbour of higher degree starts one, so linked hubs hide any groups",
			largest, linked)
	}
}
