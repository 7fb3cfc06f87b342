package main

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/spark"
)

// An app is one run of the command: its streams and its shared flags.
type app struct {
	args    []string
	stdin   io.Reader
	stdout  io.Writer
	console *console

	input      inputFlags
	labels     labelFlags
	fetch      func(path string) (local string, err error) // nil unless inputs can be URIs
	outputPath string
	format     graphio.OutputFormat // empty until chosen
	method     methodFlags
	model      savedModel
	spark      spark.Config
	workers    int

	started    bool // the command line was parsed, so an error is no longer cobra's
	usedSample bool
}

// run is the whole command, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{args: args, stdin: stdin, stdout: stdout, console: newConsole(stderr)}
	defer a.console.close()
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	return a.exitStatus(ctx, cmd, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gravlink",
		Short: "Find the missing and the spurious links of a network",
		Long: `Find the missing and the spurious links of a network.

FILE is a table of links (CSV, TSV, Parquet, Excel), GML, GraphML, GEXF, JSON,
DOT, SIF, Pajek or Matrix Market, plain or compressed, and "-" is standard input.
With no FILE and nothing piped in, the characters of Les Misérables stand in.`,
		Example: `  gravlink missing
  gravlink missing links.csv -k 100 -o missing.csv
  gravlink explain Cosette Gavroche`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.applySharedFlags,
	}
	root.AddCommand(
		a.missingCommand(),
		a.nextCommand(),
		a.spuriousCommand(),
		a.suspectsCommand(),
		a.scoreCommand(),
		a.communitiesCommand(),
		a.infoCommand(),
		a.compareCommand(),
		a.explainCommand(),
		a.drawCommand(),
		a.reportCommand(),
		a.fitCommand(),
		a.sparkWorkerCommand(),
	)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.outputPath, "output", "o", "", "write to `FILE`, which is replaced only on success")
	flags.Uint64Var(&a.method.Seed, "seed", 0, "seed `N` of every random choice")
	flags.IntVar(&a.workers, "workers", 0, "use at most `N` cores (default all)")
	flags.StringVar(&a.model.path, "model", "", "use the `MODEL` that fit saved, on FILE or else on its own network")
	a.addInputFlags(root)
	a.addLabelFlags(root)
	refuseRepeats(root)
	return root
}

func (a *app) applySharedFlags(cmd *cobra.Command, _ []string) error {
	a.started = true
	if a.workers < 0 {
		return misusef("--workers is %d, and must not be negative", a.workers)
	}
	if a.workers > 0 && a.workers < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(a.workers) // also bounds loading and garbage collection
	}
	if cmd.Flags().Changed("output") && a.outputPath == "" {
		return misusef("-o needs a file name")
	}
	if a.outputPath == "-" {
		a.outputPath = ""
	}
	return cmp.Or(a.checkInputFlags(), a.checkLabelFlags(cmd), a.checkOutputName(cmd), a.checkModelFlag(cmd))
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
