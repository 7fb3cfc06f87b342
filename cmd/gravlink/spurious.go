package main

import "github.com/spf13/cobra"

func (a *app) spuriousCommand() *cobra.Command {
	r := ranking{Spurious: true}
	cmd := &cobra.Command{
		Use:     "spurious [FILE]",
		Short:   "List the links most likely to be false, lowest score first",
		Example: "  gravlink spurious links.csv -k 100",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if err := r.check(); err != nil {
				return err
			}
			a.noteUnused(cmd, unlinkedOnly, "missing-share")
			if usesSpark(cmd) {
				return a.rankOnSpark(cmd.Context(), files, r)
			}
			return a.printTop(cmd.Context(), files, r)
		},
	}
	cmd.Flags().IntVarP(&r.K, "top", "k", defaultK, "list `N` links")
	a.addMethodFlags(cmd)
	a.addFormatFlag(cmd)
	a.addSparkFlags(cmd)
	return cmd
}
