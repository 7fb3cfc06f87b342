package main

import "github.com/spf13/cobra"

func (a *app) spuriousCommand() *cobra.Command {
	r := ranking{Spurious: true}
	cmd := &cobra.Command{
		Use:   "spurious [FILE]",
		Short: "List the links most likely to be false, lowest score first",
		Example: `  gravlink spurious links.csv -k 100
  gravlink spurious links.csv --except confirmed.csv`,
	}
	cmd.Flags().IntVarP(&r.K, "top", "k", defaultK, "put `N` links in each list")
	return a.makeRankingCommand(cmd, &r)
}
