package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/names"
)

// filterFlags say whose lists to give and what they may hold, by name.
type filterFlags struct {
	*app
	nodes, basket                  []string
	forPath, amongPath, exceptPath string
	exceptLayout                   *graphio.Options
}

func (a *app) addFilterFlags(cmd *cobra.Command, r *ranking) *filterFlags {
	f, flags := &filterFlags{app: a, exceptLayout: a.addPairsFlags(cmd)}, cmd.Flags()
	flags.StringArrayVar(&f.nodes, "node", nil, "give a list for the node with this `NAME`; repeatable")
	flags.StringVar(&f.forPath, "for", "", "give a list for each node named in `FILE`")
	flags.StringVar(&f.amongPath, "among", "", "list only pairs whose target is named in `FILE`")
	flags.StringVar(&f.exceptPath, "except", "", "never list the pairs in `FILE`")
	flags.BoolVar(&r.Inward, "inward", false, "give each node the pairs that end at it, such as the users for an item")
	flags.StringArrayVar(&r.Only, "only", nil, "list only the facts of this `RELATION`; repeatable")
	if !r.Spurious {
		flags.StringArrayVar(&f.basket, "basket", nil,
			"give the list for a visitor who is linked to the node with this `NAME`; repeatable")
	}
	return f
}

func (f *filterFlags) check(cmd *cobra.Command, files []string, r *ranking) error {
	if forNodes := r.PerNode || f.nodes != nil || f.forPath != ""; r.Inward && !forNodes {
		return misusef("--inward needs --node, --for or --per-node")
	} else if f.basket != nil && (forNodes || usesSpark(cmd)) {
		return misusef("--basket gives one list, and cannot be combined with --node, --for, --per-node or --spark")
	}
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
	if r.Typed = f.usesTypes(g); r.Typed && f.basket != nil {
		return misusef("--basket does not apply to facts, since a visitor's would have no relation")
	} else if g.Typed() && !r.Typed && r.Only != nil {
		return misusef("--only needs --method auto; no other knows relations")
	}
	for i, name := range r.Only {
		if r.Only[i], err = names.FindRelation(g, name); err != nil {
			return err
		}
	}
	own, other := gravlink.FirstSide, gravlink.SecondSide
	if r.Inward {
		own, other = other, own
	}
	for _, name := range f.basket {
		node, err := finder(g, other)(name)
		if err != nil {
			return err
		}
		r.Basket = append(r.Basket, node)
	}
	if f.forPath != "" {
		if r.For, err = f.readNodeList(f.forPath, g, own); err != nil {
			return err
		}
	}
	for _, name := range f.nodes {
		node, err := finder(g, own)(name)
		if err != nil {
			return err
		}
		r.For = append(r.For, node)
	}
	if f.amongPath != "" {
		if r.Among, err = f.readNodeList(f.amongPath, g, other); err != nil {
			return err
		}
	}
	slices.Sort(r.For)
	slices.Sort(r.Among)
	r.For, r.PerNode = slices.Compact(r.For), r.PerNode || r.For != nil
	if f.exceptPath == "" {
		return nil
	}
	excluded, err := f.readPairs(f.exceptPath, f.exceptLayout, false, r.Typed)
	if err != nil {
		return err
	}
	// A self-loop, or a pair with an unknown node, is never listed anyway.
	isLoop := func(p graphio.NamedPair) bool { return p.U == p.V && !g.TwoSided() }
	at := -1
	excluded.Relations = slices.DeleteFunc(excluded.Relations,
		func(string) bool { at++; return isLoop(excluded.Pairs[at]) })
	excluded.Pairs = slices.DeleteFunc(excluded.Pairs, isLoop)
	if _, r.Except, err = excluded.find(g, true); r.Typed {
		r.Except, r.ExceptFacts = nil, excluded.facts
	}
	return err
}
