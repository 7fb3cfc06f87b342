package csr

// Table holds the attributes of the nodes.
type Table struct {
	Columns []Column
	Listed  []bool // by node: whether it has a row
}

// Kind says what a Column holds.
type Kind uint8

// The kinds of Column.
const (
	Numbers Kind = iota
	Categories
	Text
	Features
)

// Column is one attribute, by node position. Only the fields of its kind are set.
type Column struct {
	Name string
	Kind Kind

	Numbers []float64 // NaN is a gap

	// Categories and Text: a node's value is Values[Codes[u]], and −1 is a gap.
	Codes  []int32
	Values []string // ascending, each in use

	// Features: a node's vector is Vectors[u·Width:][:Width], all zero for a gap.
	Vectors []float32
	Width   int
}

// Vector returns the features of u.
func (c *Column) Vector(u int32) []float32 { return c.Vectors[int(u)*c.Width:][:c.Width] }
