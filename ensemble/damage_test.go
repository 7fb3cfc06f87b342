package ensemble

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/graphtest"
)

// sealed makes a file as docs/models.md describes it, with no help from the package.
func sealed(version, learnedBytes uint32, learned, network []byte) (file []byte) {
	header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte("\x89gravlink\r\n\n"), version),
		learnedBytes)
	for _, section := range [][]byte{header, learned, network} {
		file = append(file, section...)
		file = binary.LittleEndian.AppendUint32(file, crc32.Checksum(file, crc32.MakeTable(crc32.Castagnoli)))
	}
	return file
}

func sectionsOf(m *Model) (learned, network []byte) { return sectionsIn(fileOf(m)) }

func sectionsIn(file []byte) (learned, network []byte) {
	end := 24 + int(binary.LittleEndian.Uint32(file[16:]))
	return file[24:end:end], file[end+4 : len(file)-4]
}

func loadSections(learned, network []byte) (*Model, error) {
	return Load(bytes.NewReader(sealed(2, uint32(len(learned)), learned, network)))
}

func TestFormatIsAsDocumented(t *testing.T) {
	learned, network := sectionsOf(kind{}.model())
	if !json.Valid(learned) || !bytes.Equal(sealed(2, uint32(len(learned)), learned, network), fileOf(kind{}.model())) {
		t.Error("the file is not a header, JSON and a network, each with its checksum")
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	learned, network := sectionsOf(kind{}.model())
	directed, _ := sectionsOf(kinds[1].model())
	edited := func(old, with string) []byte {
		text := bytes.Replace(learned, []byte(old), []byte(with), 1)
		return sealed(2, uint32(len(text)), text, network)
	}
	whole := fileOf(kind{}.model())
	for name, c := range map[string]struct {
		file []byte
		want error
		says string
	}{
		"empty":            {nil, ErrNotModel, "empty"},
		"an edge list":     {[]byte("source,target\na,b\n"), ErrNotModel, ""},
		"sent as text":     {bytes.ReplaceAll(whole, []byte("\r\n"), []byte("\n")), ErrNotModel, ""},
		"cut":              {whole[:len(whole)/2], ErrDamaged, "cut short"},
		"appended to":      {slices.Concat(whole, whole), ErrDamaged, "follows its end"},
		"version 0":        {sealed(0, uint32(len(learned)), learned, network), ErrDamaged, "header"},
		"version 3":        {sealed(3, 1<<31, nil, nil), ErrNewer, "version 3"},
		"version 1, empty": {sealed(1, 2, []byte("{}"), network[:len(network)-10*8-1]), ErrDamaged, "missing share"},
		"a new column":     {edited("degrees/first degree", "telepathy/score"), ErrDamaged, "another kind"},
		"a new field":      {edited(`{`, `{"Oracle":1,`), ErrDamaged, "Oracle"},
		"a new tree part":  {edited(`"Sizes":`, `"Oracle":1,"Sizes":`), ErrDamaged, "Oracle"},
		"NaN":              {edited(`"MissingShare":0.2`, `"MissingShare":NaN`), ErrDamaged, ""},
	} {
		if _, err := Load(bytes.NewReader(c.file)); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v; want %v and %q", name, err, c.want, c.says)
		}
	}
	if _, err := loadSections(directed, network); err == nil {
		t.Error("a directed model was loaded on an undirected network")
	}
}

func TestEveryCutAndChangedByteIsFound(t *testing.T) {
	m := graphtest.Must(Fit(context.Background(), kinds[len(kinds)-1].graph(3)))
	learned, _ := sectionsOf(m)
	file, end := fileOf(m), 24+len(learned)
	for at := 0; at < len(file); at++ {
		if at > 32 && at < end-4 { // the JSON is all of a kind
			at = min(at+4999, end-4)
		} else if at > end+4 && at < len(file)-16 {
			at += 2
		}
		changed := bytes.Clone(file)
		changed[at] ^= 1 << (at % 8)
		for what, bad := range map[string][]byte{"cut": file[:at], "changed": changed} {
			if _, err := Load(bytes.NewReader(bad)); !errors.Is(err, ErrDamaged) &&
				(at >= 12 || !errors.Is(err, ErrNotModel)) {
				t.Fatalf("%s at byte %d of %d: %v", what, at, len(file), err)
			}
		}
	}
}

func TestFalseSizesAllocateLittle(t *testing.T) {
	learned, _ := sectionsOf(kind{}.model())
	many := func(list string) []byte { return fmt.Appendf(nil, list, strings.Repeat("{},", 20_000)+"{}") }
	screens, members := many(`{"Screens":[%s]}`), many(`{"Missing":{"Classifier":{"Members":[%s]}}}`)
	_, network := sectionsOf(kind{}.model())
	for name, file := range map[string][]byte{
		"4 GB of JSON": sealed(2, 1<<32-1, nil, nil),
		"8 MB of JSON": sealed(2, 8<<20, nil, nil),
		"2⁶⁰ values":   sealed(2, uint32(len(learned)), learned, binary.LittleEndian.AppendUint64(nil, 1<<60)),
		"many screens": sealed(2, uint32(len(screens)), screens, network),
		"many members": sealed(2, uint32(len(members)), members, network),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Load(bytes.NewReader(file))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrDamaged) || spent > 16<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, spent)
		}
	}
}

// checkRefusedOrSound is the promise for any file: an error now, or answers later.
func checkRefusedOrSound(t *testing.T, what string, learned, network []byte) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("with %s, which learned.restore must refuse", what)
		}
	}()
	m, err := loadSections(learned, network)
	if err != nil {
		if !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
		return
	}
	answers, err := answersOf(m)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range answers {
		if a.Value-a.Value != 0 || a.About != "reason" && (a.Value < 0 || a.Value > 1) {
			t.Fatalf("the model says %v", a)
		}
	}
}

func parsed(text []byte) (root any) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	err := d.Decode(&root)
	return graphtest.Must(root, err)
}

// spoil calls try with each of a series of bad values in each place of a JSON value.
// Of a list, the first item stands for all.
func spoil(path string, value any, set func(any), try func(what string)) {
	bad := []any{nil}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			spoil(path+"."+key, v[key], func(x any) { v[key] = x }, try)
		}
	case []any:
		if len(v) > 0 {
			spoil(path+"[0]", v[0], func(x any) { v[0] = x }, try)
			bad = append(bad, v[1:], append(v[:len(v):len(v)], v[0]))
		}
	case json.Number:
		bad = []any{0, -1, 1 << 62, 1e-300, 3e38, -3e38, 1e308}
	case bool:
		bad = []any{!v}
	case string:
		if raw, err := base64.StdEncoding.DecodeString(v); err == nil && len(raw) > 4 {
			bad = append(bad, raw[4:], make([]byte, len(raw)), slices.Concat([]byte{63}, raw[1:]),
				slices.Concat([]byte{255, 255, 255, 255}, raw[4:]))
		}
	}
	for _, x := range bad {
		set(x)
		try(fmt.Sprintf("%s = %.40s", path, fmt.Sprint(x)))
	}
	set(value)
}

// The test follows the JSON, so it reaches a new field without being told.
func TestImpossibleContentsAreRefusedOrHarmless(t *testing.T) {
	if testing.Short() {
		t.Skip("loads hundreds of models")
	}
	k := kinds[len(kinds)-2]
	learned, _ := sectionsOf(k.model())
	_, network := sectionsOf(graphtest.Must(k.model().On(k.graph(12))))
	root := parsed(learned)
	spoil("", root, func(x any) { root = x }, func(what string) {
		checkRefusedOrSound(t, what, graphtest.Must(json.Marshal(root)), network)
	})
}

// FuzzLoad gives its sections right checksums, so that their contents are reached.
// It overwrites a stretch of a real model's JSON, since that is too long to be an input.
func FuzzLoad(f *testing.F) {
	var texts [][]byte
	for i, name := range []string{"plain", "directed", "two-sided"} {
		m := graphtest.Must(loadKept("testdata/version2/" + name + ".model.gz")) // a fit is too slow while fuzzing
		learned, _ := sectionsOf(m)
		_, network := sectionsOf(graphtest.Must(m.On(kind{m.Graph().Layers(), i > 0}.graph(5))))
		texts = append(texts, learned)
		for _, field := range []string{`"HubSample":`, `"Splits":"`, `"Gain":[`, `"Verdict":`, `"Tables":"`} {
			f.Add(uint8(i), uint32(bytes.Index(learned, []byte(field))+len(field)), []byte("1"), network)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint32, patch, network []byte) {
		learned := bytes.Clone(texts[int(which)%len(texts)])
		copy(learned[at%uint32(len(learned)):], patch)
		checkRefusedOrSound(t, "this input", learned, network)
		if _, err := Load(bytes.NewReader(patch)); err == nil {
			t.Error("a scrap was taken for a model")
		}
	})
}
