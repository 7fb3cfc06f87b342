package table

import "github.com/gravlink/gravlink/graphio/internal/cell"

// Integers passes on the next rows for as long as each is two plain integers,
// as in nearly every large edge list. It parses them straight from the read
// buffer, without cells, and leaves any other row to Next.
func (t *Table) Integers(add func(pairs [][2]int64)) {
	if t.text == nil || len(t.ahead) > 0 || len(t.Separator) > 1 {
		return
	}
	src := t.text.src
	for fill := src.Fill; !t.Failed(); fill = src.Refill {
		t.pairs, src.Text = t.text.scanPairs(t.pairs[:0], src.Text)
		src.Line += len(t.pairs)
		add(t.pairs)
		const longestRow = 40
		if len(t.pairs) == 0 || len(src.Text) > longestRow || !fill() {
			break
		}
	}
	t.Lines = src.Line
}

func (r *textRows) scanPairs(pairs [][2]int64, text string) (_ [][2]int64, rest string) {
	first, other := r.first, r.other
	for {
		u, i := cell.ScanID(text)
		if i == 0 || i == len(text) || text[i] != first && text[i] != other {
			return pairs, text
		}
		v, n := cell.ScanID(text[i+1:])
		end := i + 1 + n
		if end < len(text) && text[end] == '\r' {
			end++
		}
		if n == 0 || end == len(text) || text[end] != '\n' {
			return pairs, text
		}
		pairs, text = append(pairs, [2]int64{u, v}), text[end+1:]
	}
}
