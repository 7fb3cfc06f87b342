package main

import (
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
)

// inputFlags say how to read FILE, and what was learned by reading it.
type inputFlags struct {
	graphio.Options
	nodePaths  []string
	nodeLayout graphio.Options
	set        *pflag.FlagSet

	report graphio.Report
}

// addInputFlags gives every command the flags that say how to read FILE.
func (a *app) addInputFlags(root *cobra.Command) {
	in, flags := &a.input, pflag.NewFlagSet("", pflag.ContinueOnError)
	in.Options, in.nodeLayout, in.set = readingOptions(""), readingOptions("nodes-"), flags
	flags.StringVar(&in.Format, "input-format", "", "read FILE in this `FORMAT`: edgelist, sif, gml, graphml, gexf, json, jsonl, dot, pajek or mtx")
	flags.StringVar(&in.Separator, "separator", "", "`SEPARATOR` of an edge list: tab, semicolon, comma, bar, blanks or punctuation")
	flags.StringVar(&in.Header, "header", "auto", "whether an edge list starts with column names: `yes|no|auto`")
	flags.StringSliceVar(&in.Columns, "columns", nil, "the columns `A,B` that hold a link's ends, by name or position from 1")
	flags.StringVar(&in.Encoding, "encoding", "", "`ENCODING` of the text, such as windows-1252 (default UTF-8)")
	flags.StringVar(&in.Sheet, "sheet", "", "read the sheet `NAME` of a workbook")
	flags.BoolVar(&in.Directed, "directed", false, "links run from the first end to the second")
	flags.StringVar(&in.Sides, "sides", "", "`one|two`: one set of nodes, or two with separate names, such as users and items")
	flags.StringVar(&in.Weight, "weight", "", "use the weights in `COLUMN`; with none, every row is a link whatever its weight")
	flags.Func("min-weight", "keep only the rows with a weight of at least `X`", func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		in.MinWeight = &x
		return err
	})
	flags.StringVar(&in.Time, "time", "", "use the numbers or dates in `COLUMN`, and forecast new links")
	flags.StringVar(&in.DateOrder, "date-order", "", "`dmy|mdy`, for dates such as 01/02/2024")
	flags.StringArrayVar(&in.nodePaths, "nodes", nil, "use the table of nodes in `FILE`, with their names in its first column; repeatable")
	addLayoutFlags(flags, &in.nodeLayout, "nodes-", "the table of nodes")
	root.PersistentFlags().AddFlagSet(flags)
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
			} else if strings.ContainsFunc(s.Value, func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.,-+:", r)
			}) {
				return flag + " '" + strings.ReplaceAll(strings.Trim(strconv.Quote(s.Value), `"`), "'", `'\''`) + "'"
			}
			return flag + " " + s.Value
		},
	}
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
		if value := in.set.Lookup(name).Value.String(); name != "min-weight" && (value == "" || value == "[]") {
			return misusef("--%s needs a value", name)
		} else if strings.HasPrefix(name, "nodes-") && in.nodePaths == nil {
			return misusef("--%s needs --nodes", name)
		}
	}
	if err := in.Validate(); err != nil {
		return misuse(err)
	}
	return misuse(in.nodeLayout.Validate())
}
