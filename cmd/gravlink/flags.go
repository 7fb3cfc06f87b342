package main

// No flag is silently ignored: one that contradicts another is a misuse, and one
// that merely changes nothing gets a notice, so that a script can pass it to every command.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats makes a second, different value an error for each flag that holds only one.
func refuseRepeats(root *cobra.Command) {
	repeatable := []string{"param", "share", "nodes-key", "nodes-side"}
	guard := func(flag *pflag.Flag) {
		if _, list := flag.Value.(pflag.SliceValue); !list && !slices.Contains(repeatable, flag.Name) {
			flag.Value = &singleValue{Value: flag.Value}
		}
	}
	root.PersistentFlags().VisitAll(guard)
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(guard)
	}
}

type singleValue struct {
	pflag.Value
	given *string
}

func (v *singleValue) Set(text string) error {
	if v.given != nil && *v.given != text {
		return fmt.Errorf("it is given twice, first as %q", *v.given)
	}
	v.given = &text
	return v.Value.Set(text)
}

// noteUnused says why each of the named flags, if given, has no effect.
func (a *app) noteUnused(cmd *cobra.Command, why string, flags ...string) {
	for _, name := range flags {
		if cmd.Flags().Changed(name) {
			a.console.notef("--%s changes nothing here: %s", name, why)
		}
	}
}

// countSetter parses a count, which leaves 0 to mean "not given".
func countSetter(n *int, most int) func(string) error {
	return func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < 1 {
			return errors.New("expected a whole number of at least 1")
		} else if *n > most {
			return fmt.Errorf("the limit is %d", most)
		}
		return nil
	}
}

// addMinScoreFlag leaves score nil unless the flag is given.
func addMinScoreFlag(cmd *cobra.Command, score **float64, usage string) {
	cmd.Flags().Func("min-score", usage, func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		if *score = &x; err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return errors.New("expected a number")
		}
		return nil
	})
}

// refuseEmpty is for flags whose empty value would pass for "not given", as from an unset variable.
func refuseEmpty(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag.Changed && isEmpty(flag.Value) {
			return misusef("--%s needs a name", name)
		}
	}
	return nil
}

func isEmpty(value pflag.Value) bool { return value.String() == "" || value.String() == "[]" }

// refuseSharedStdin lets only one of the network and the other paths be standard input.
func refuseSharedStdin(files []string, paths ...string) error {
	if len(files) == 0 {
		files = []string{"-"}
	}
	paths = slices.Concat(files, paths)
	if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
		return misusef("two files cannot both be standard input; without a FILE, the network is read from it")
	}
	return nil
}
