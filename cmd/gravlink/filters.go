package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

// filterFlags say whose lists to give and what they may hold, by name.
type filterFlags struct {
	*app
	nodes                          []string
	forPath, amongPath, exceptPath string
	exceptLayout                   *graphio.Options
}

func (a *app) addFilterFlags(cmd *cobra.Command) *filterFlags {
	f, flags := &filterFlags{app: a, exceptLayout: a.addPairsFlags(cmd)}, cmd.Flags()
	flags.StringArrayVar(&f.nodes, "node", nil, "give a list for the node with this `NAME`; repeatable")
	flags.StringVar(&f.forPath, "for", "", "give a list for each node named in `FILE`")
	flags.StringVar(&f.amongPath, "among", "", "list only pairs whose target is named in `FILE`")
	flags.StringVar(&f.exceptPath, "except", "", "never list the pairs in `FILE`")
	return f
}

func (f *filterFlags) check(cmd *cobra.Command, files []string) error {
	if err := refuseEmpty(cmd, "for", "among", "except"); err != nil {
		return err
	}
	if f.exceptPath == "" {
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if strings.HasPrefix(flag.Name, "pairs-") {
				f.noteUnused(cmd, "it says how to read --except", flag.Name)
			}
		})
	}
	return refuseSharedStdin(f.networkPaths(files), f.forPath, f.amongPath, f.exceptPath, f.labels.path)
}

// apply looks the names up in g, and narrows r to them.
func (f *filterFlags) apply(g *gravlink.Graph, r *ranking) error {
	var err error
	if f.forPath != "" {
		if r.For, err = f.readNodeList(f.forPath, g, gravlink.FirstSide); err != nil {
			return err
		}
	}
	for _, name := range f.nodes {
		node, err := finder(g, gravlink.FirstSide)(name)
		if err != nil {
			return err
		}
		r.For = append(r.For, node)
	}
	if f.amongPath != "" {
		if r.Among, err = f.readNodeList(f.amongPath, g, gravlink.SecondSide); err != nil {
			return err
		}
	}
	slices.Sort(r.For)
	slices.Sort(r.Among)
	r.For, r.PerNode = slices.Compact(r.For), r.PerNode || r.For != nil
	if f.exceptPath == "" {
		return nil
	}
	excluded, err := f.readPairs(f.exceptPath, f.exceptLayout, false)
	if err != nil {
		return err
	}
	// A self-loop, or a pair with an unknown node, is never listed anyway.
	isLoop := func(p graphio.NamedPair) bool { return p.U == p.V && !g.TwoSided() }
	excluded.Pairs = slices.DeleteFunc(excluded.Pairs, isLoop)
	_, r.Except, err = excluded.find(g, true)
	return err
}
