package main

import "github.com/gravlink/gravlink/eval"

// paperMethods are the columns of the LPCA paper's tables, in its order.
var paperMethods = []string{"cn", "aa", "ra", "cra", "rwr", "kdlp", "lpca"}

type network struct {
	name, file string
	// Small networks need many splits to steady their means; large ones cannot afford them.
	tableRepeats, curveRepeats int
	// published is the AUC of each of paperMethods in Tables 4 and 5.
	published map[eval.Task][]float64
}

var networks = []network{
	{"Dolphins", "dolphins.gml", 200, 100, map[eval.Task][]float64{
		eval.Missing:  {.8571, .7143, .9286, .8571, .7173, .8571, 1},
		eval.Spurious: {.8571, .7857, .9286, .6429, .7857, .8571, 1},
	}},
	{"Football", "football.gml", 100, 40, map[eval.Task][]float64{
		eval.Missing:  {.9000, .9000, .7167, .8333, .9667, .9000, .9000},
		eval.Spurious: {.7167, .6667, .6500, .5500, .6667, .7000, 1},
	}},
	{"Neural", "celegansneural.gml", 40, 10, map[eval.Task][]float64{
		eval.Missing:  {.9318, .7841, .8409, .9470, .9242, .9205, .9848},
		eval.Spurious: {.7803, .8068, .7917, .6061, .7348, .9053, .9924},
	}},
	{"Eu-core", "email-Eu-core.csv", 10, 3, map[eval.Task][]float64{
		eval.Missing:  {.9732, .8456, .9012, .9752, .9733, .9512, .9728},
		eval.Spurious: {.6628, .7070, .7598, .6835, .7461, .9378, .7884},
	}},
	{"Political blogs", "polblogs.gml", 5, 2, map[eval.Task][]float64{
		eval.Missing:  {.9733, .8447, .9022, .9518, .9729, .9546, .9685},
		eval.Spurious: {.6435, .6430, .6362, .5689, .6351, .9627, .9159},
	}},
	{"Co-authorships", "netscience.gml", 10, 3, map[eval.Task][]float64{
		eval.Missing:  {.9621, .8566, .8937, .9433, .9279, .9768, .9722},
		eval.Spurious: {.5085, .5086, .5191, .5066, .5073, .9440, .8666},
	}},
	{"Gnutella 08", "p2p-Gnutella08.txt", 2, 1, map[eval.Task][]float64{
		eval.Missing:  {.9726, .8146, .8793, .9665, .9482, .9837, .9828},
		eval.Spurious: {.5087, .5092, .5082, .5005, .5096, .9697, .9595},
	}},
}
