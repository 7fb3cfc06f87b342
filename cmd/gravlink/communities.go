package main

import (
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
			return a.writeRows(cmd.Context(), []string{"node", "community", "core"}, func(rows *graphio.Writer) error {
				g, err := a.loadGraph(files)
				if err != nil {
					return err
				}
				return writeCommunities(rows, gravlink.DetectCommunities(g))
			})
		},
	}
	a.addUnusedMethodFlag(cmd, "lpca", "communities always come from LPCA's attractive force")
	a.addFormatFlag(cmd)
	return cmd
}

func writeCommunities(rows *graphio.Writer, c *gravlink.Communities) error {
	g := c.Graph()
	for id := range g.NodeIDs() {
		community, err := c.Of(id)
		if err == nil {
			err = rows.Write(graphio.Name(g.Name(id)), graphio.Int(community), graphio.Bool(c.IsCore(id)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
