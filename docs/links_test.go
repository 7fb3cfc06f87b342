// Package docs checks the manual.
package docs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\p{L}\p{N}_ -]`)
)

// anchors returns those that GitHub gives the headings of a page.
func anchors(page string) (list []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		title := strings.ToLower(strings.TrimSpace(link.ReplaceAllString(match[1], "")))
		slug := strings.ReplaceAll(notInSlug.ReplaceAllString(title, ""), " ", "-")
		if seen[slug]++; seen[slug] > 1 {
			slug += fmt.Sprint("-", seen[slug]-1)
		}
		list = append(list, slug)
	}
	return list
}

// deadLinks returns the relative links of one page that lead to no file or no heading.
func deadLinks(files fs.FS, name string) (dead []string, err error) {
	page, err := fs.ReadFile(files, name)
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(string(page), ""), "")
	for _, match := range link.FindAllStringSubmatch(prose, -1) {
		if strings.Contains(match[1], ":") { // another site
			continue
		}
		file, anchor, _ := strings.Cut(match[1], "#")
		target := path.Join(path.Dir(name), cmp.Or(file, path.Base(name)))
		_, absent := fs.Stat(files, target)
		text, _ := fs.ReadFile(files, target) // a folder has no headings
		if absent != nil || anchor != "" && !slices.Contains(anchors(string(text)), anchor) {
			dead = append(dead, match[1])
		}
	}
	return dead, err
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	files, pages := os.DirFS(".."), 0
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".md" {
			return err
		}
		pages++
		dead, err := deadLinks(files, name)
		if dead != nil {
			t.Errorf("%s has dead links: %q", name, dead)
		}
		return err
	})
	if err != nil || pages == 0 {
		t.Errorf("%d pages, and error %v", pages, err)
	}
}

func TestDeadLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"a.md": {Data: []byte("# `One`, two\n## Again\n## Again\n```\n# code\n```\n")},
		"d/b.md": {Data: []byte("# Own\n[](../a.md#one-two) [](../a.md#again-1) [](#own) [](../d) `f[0](x)` " +
			"[](https://example.invalid) [](a.md) [](../a.md#code) [](#other)")},
	}
	dead, err := deadLinks(files, "d/b.md")
	if err != nil || !slices.Equal(dead, []string{"a.md", "../a.md#code", "#other"}) {
		t.Errorf("got %q and error %v", dead, err)
	}
}
