package main

import "github.com/spf13/cobra"

func (a *app) missingCommand() *cobra.Command {
	var r ranking
	cmd := &cobra.Command{
		Use:   "missing [FILE]",
		Short: "List the unlinked pairs most likely to be links, best first",
		Example: `  gravlink missing links.csv -k 100
  gravlink missing --node Cosette --node Marius
  gravlink missing links.csv --per-node -k 5 -o suggestions.csv
  gravlink missing ratings.csv --for customers.txt --among in-stock.txt`,
	}
	cmd.Flags().IntVarP(&r.K, "top", "k", defaultK, "put `N` pairs in each list")
	cmd.Flags().BoolVar(&r.PerNode, "per-node", false, "give a list for every node")
	return a.makeRankingCommand(cmd, &r)
}
