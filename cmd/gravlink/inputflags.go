package main

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/excel"
	parquetio "github.com/gravlink/gravlink/graphio/parquet"
	"github.com/gravlink/gravlink/graphio/xz"
	"github.com/gravlink/gravlink/graphio/zstd"
	"github.com/gravlink/gravlink/internal/diag"
)

// inputFlags say how to read FILE, and what was learned by reading it.
type inputFlags struct {
	graphio.Options
	nodePaths           []string
	nodeKeys, nodeSides map[int]string
	nodeLayout          graphio.Options
	set                 *pflag.FlagSet

	report  graphio.Report
	idTypes map[string]graphio.Cell // by column; set only for Parquet output
}

// addInputFlags gives every command the flags that say how to read FILE.
func (a *app) addInputFlags(root *cobra.Command) {
	in, flags := &a.input, pflag.NewFlagSet("", pflag.ContinueOnError)
	in.Options, in.nodeLayout, in.set = readingOptions(""), readingOptions("nodes-"), flags
	flags.StringVar(&in.Format, "input-format", "",
		"read FILE in this `FORMAT`: edgelist, sif, gml, graphml, gexf, json, jsonl, dot, pajek, mtx or ntriples")
	flags.StringVar(&in.Separator, "separator", "",
		"`SEPARATOR` of an edge list: tab, semicolon, comma, bar, ctrl-a, blanks or punctuation")
	flags.StringVar(&in.Header, "header", "auto", "whether an edge list starts with column names: `yes|no|auto`")
	flags.StringSliceVar(&in.Columns, "columns", nil,
		"the columns `A,B` that hold a link's ends, by name or position from 1")
	flags.StringVar(&in.Encoding, "encoding", "", "`ENCODING` of the text, such as windows-1252 (default UTF-8)")
	flags.StringVar(&in.Sheet, "sheet", "", "read the sheet `NAME` of a workbook")
	flags.BoolVar(&in.Directed, "directed", false, "links run from the first end to the second")
	flags.StringVar(&in.Sides, "sides", "",
		"`one|two`: one set of nodes, or two with separate names, such as users and items")
	flags.StringVar(&in.Weight, "weight", "",
		"use the weights in `COLUMN`; with none, every row is a link whatever its weight")
	flags.Func("min-weight", "keep only the rows with a weight of at least `X`", func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		in.MinWeight = &x
		return err
	})
	flags.StringVar(&in.LinkIf, "link-if", "",
		"the yes or no in `COLUMN` says whether a row is a link; with none, no column does")
	flags.StringVar(&in.Time, "time", "", "use the numbers or dates in `COLUMN`, and forecast new links")
	flags.StringVar(&in.Relation, "relation", "",
		"links have the types in `COLUMN`, as the facts of a knowledge graph do; with none, they have no types")
	flags.StringVar(&in.DateOrder, "date-order", "", "`dmy|mdy|ymd`, for dates such as 01/02/24")
	flags.StringArrayVar(&in.nodePaths, "nodes", nil, "use the table of nodes in `FILE`; repeatable")
	in.nodeKeys, in.nodeSides = map[int]string{}, map[int]string{}
	flags.Func("nodes-key", "the `COLUMN` with the names, for the --nodes before it (default the first)",
		in.perTable(in.nodeKeys))
	flags.Func("nodes-side", "`first|second`: the side whose nodes the --nodes before it has",
		in.perTable(in.nodeSides))
	addLayoutFlags(flags, &in.nodeLayout, "nodes-", "the table of nodes")
	root.PersistentFlags().AddFlagSet(flags)
}

// perTable sets a flag that has a value for each --nodes, by its place in nodePaths.
func (in *inputFlags) perTable(values map[int]string) func(string) error {
	return func(value string) error {
		at := len(in.nodePaths) - 1
		if old, given := values[at]; at < 0 || value == "" || given && old != value {
			return errors.New("it takes one value, after the --nodes that it is for")
		}
		values[at] = value
		return nil
	}
}

// tableOptions say how to read the table of nodes at a place in nodePaths.
func (in *inputFlags) tableOptions(at int) graphio.Options {
	options := in.nodeLayout
	options.Key, options.Side = in.nodeKeys[at], in.nodeSides[at]
	options.Encoding = cmp.Or(options.Encoding, in.Encoding)
	return options
}

// addLayoutFlags adds the flags for a file beside the network.
func addLayoutFlags(flags *pflag.FlagSet, layout *graphio.Options, prefix, file string) {
	flags.StringVar(&layout.Separator, prefix+"separator", "", "--separator for "+file)
	flags.StringVar(&layout.Header, prefix+"header", "auto", "--header for "+file)
	flags.StringVar(&layout.Encoding, prefix+"encoding", "", "--encoding for "+file+" (default that of FILE)")
	flags.StringVar(&layout.Sheet, prefix+"sheet", "", "--sheet for "+file)
}

// readingOptions read every format, and word each option as the flag with this prefix.
func readingOptions(prefix string) graphio.Options {
	return graphio.Options{
		Extensions: []graphio.Extension{parquetio.Extension(), excel.Extension(), zstd.Extension(), xz.Extension()},
		Spell: func(s graphio.Setting) string {
			flag := "--" + prefix
			if s.Option == "Format" {
				return strings.TrimSpace("--input-format " + s.Value)
			}
			for i, r := range s.Option { // MinWeight is min-weight
				if i > 0 && unicode.IsUpper(r) {
					flag += "-"
				}
				flag += string(unicode.ToLower(r))
			}
			if s.Value == "" || s.Option == "Directed" {
				return flag
			}
			return flag + " " + shellWord(s.Value)
		},
	}
}

// shellWord quotes text if a shell would change it.
func shellWord(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.,-+:=", r)
	}) {
		return "'" + strings.ReplaceAll(diag.Escape(text), "'", `'\''`) + "'"
	}
	return text
}

// given returns the names of the reading flags on the command line.
func (in *inputFlags) given() (names []string) {
	in.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			names = append(names, flag.Name)
		}
	})
	return names
}

func (a *app) checkInputFlags() error {
	in := &a.input
	for _, name := range in.given() {
		if value := in.set.Lookup(name).Value; value.Type() != "func" && isEmpty(value) { // a func checks its own
			return misusef("--%s needs a value", name)
		} else if strings.HasPrefix(name, "nodes-") && in.nodePaths == nil {
			return misusef("--%s needs --nodes", name)
		}
	}
	err := in.Validate()
	for at := range in.nodePaths {
		err = cmp.Or(err, in.tableOptions(at).Validate())
	}
	return misuse(err)
}
