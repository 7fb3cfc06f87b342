package graphio

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
)

// with returns opt with one setting applied.
func with(opt Options, s Setting) Options {
	switch field := reflect.ValueOf(&opt).Elem().FieldByName(s.Option); s.Option {
	case "Columns":
		opt.Columns = strings.Split(s.Value, ",")
	case "MinWeight":
		x, _ := strconv.ParseFloat(s.Value, 64)
		opt.MinWeight = &x
	case "Directed":
		opt.Directed = true
	default:
		field.SetString(s.Value)
	}
	return opt
}

// parseFlags is the reverse of asFlag.
func parseFlags(flags string) (opt Options) {
	for words := strings.Fields(flags); len(words) > 0; words = words[2:] {
		name := strings.ReplaceAll(words[0], "-", "")
		field, _ := reflect.TypeOf(opt).FieldByNameFunc(func(f string) bool { return strings.EqualFold(f, name) })
		opt = with(opt, Setting{Option: field.Name, Value: words[1]})
	}
	return opt
}

// followAdvice reads text as a user would who takes the first suggestion of
// each error, and returns the last error if that has none. Every later
// suggestion must say when it applies, and must settle that doubt too.
func followAdvice(t *testing.T, text string, opt Options) (g *gravlink.Graph, asked []string, err error) {
	t.Helper()
	for range 4 {
		g, _, err = Read(strings.NewReader(text), opt)
		var fault *Error
		if !errors.As(err, &fault) || len(fault.Fixes) == 0 || fault.Fixes[0].Value == "" {
			break
		}
		for _, other := range fault.Fixes[1:] {
			if _, _, again := Read(strings.NewReader(text), with(opt, other.Setting)); other.When == "" ||
				fault.Fixes[0].When == "" || errors.Unwrap(again) != nil &&
				errors.Unwrap(again).Error() == fault.Err.Error() {
				t.Errorf("%v: with %v, got %v", err, other, again)
			}
		}
		opt, asked = with(opt, fault.Fixes[0].Setting), append(asked, asFlag(fault.Fixes[0].Setting))
	}
	return g, asked, err
}

func TestFilesFromTheField(t *testing.T) {
	const dir = "testdata/field"
	for _, row := range expectedRows(t, dir) {
		name, mayAsk, flags, want := row[0], row[1] == "ask", row[2], row[3]+" "+row[4]
		text := contents(t, filepath.Join(dir, name))
		check := func(how string, g *gravlink.Graph, err error) {
			if err != nil {
				t.Errorf("%s %s: %v", name, how, err)
			} else if u, v, ok := strings.Cut(row[5], ","); fmt.Sprint(g.NumNodes(), g.NumLinks()) != want || ok &&
				!slices.Contains(strings.Split(outline(g), " / "), u+map[bool]string{false: "~", true: ">"}[g.Typed()]+v) {
				t.Errorf("%s %s: got %s", name, how, outline(g))
			}
		}
		for _, named := range []string{name, ""} { // as a file, and from a pipe
			g, asked, err := followAdvice(t, text, Options{Name: named})
			if asked != nil && !mayAsk {
				t.Errorf("%s: asked for %v", name, asked)
			} else if err == nil || !mayAsk || asked != nil {
				check(fmt.Sprint(asked), g, err)
			}
		}
		if flags != "" {
			g, _, err := Read(strings.NewReader(text), parseFlags(flags))
			check(flags, g, err)
		}
	}
}
