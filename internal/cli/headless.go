package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/figure"
	"github.com/likely/likely/internal/report"
	"github.com/likely/likely/ui"
)

// headless is what fit and em share: run one Spec and write it out.
type headless struct {
	*request
	json      bool
	out, plot string
}

func (c Console) headlessCommand(command *cobra.Command, kind analysis.Kind, topics analysis.Topic) *cobra.Command {
	h := &headless{request: c.newRequest(command, kind, topics)}
	command.Flags().BoolVar(&h.json, "json", false, "print the result as JSON, which likely apply reads")
	command.Flags().StringVar(&h.out, "out", "", "write the rows with their results to `ROWS.csv`; - prints them in place of the table")
	command.Flags().StringVar(&h.plot, "plot", "", "draw a figure in `FIG.svg|png|pdf`")
	command.Args = arguments(0, 1)
	command.RunE = func(command *cobra.Command, given []string) error {
		if kind != analysis.Curve {
			h.spec.Kind = h.mixtureKind()
		}
		return h.run(command.Context(), given)
	}
	return command
}

// check fails before the slow work on whatever would fail after it.
func (h *headless) check(path string) error {
	switch {
	case path == "" && h.spec.Demo == nil:
		return analysis.Usagef("name a file, pipe data in, or use --demo")
	case h.json && h.out == "-":
		return analysis.Usagef("--json and --out - both print to standard output: give --out a file")
	case h.plot != "" && filepath.Clean(h.plot) == filepath.Clean(h.out):
		return analysis.Usagef("--out and --plot name the same file")
	}
	if err := h.spec.Validate(); err != nil {
		return err
	}
	h.files.protectInput(h.Console, path)
	for _, target := range []string{h.out, h.plot} {
		if target != "" && target != "-" {
			if _, err := h.files.Check(target); err != nil {
				return err
			}
		}
	}
	if err := report.CheckPlotName(h.plot); h.plot != "" && err != nil {
		return analysis.UsageError("--plot: " + err.Error())
	}
	return nil
}

func (h *headless) run(ctx context.Context, given []string) error {
	path, err := h.input(given)
	if err == nil {
		err = h.check(path)
	}
	if err == nil {
		err = h.load(ctx, path)
	}
	if err != nil {
		return err
	}
	meter := h.newMeter()
	result, err := analysis.NewEngine().Run(ctx, h.spec, analysis.Observer{Progress: meter.task})
	if meter.clear(); err != nil {
		return err
	}
	if err := h.writeFiles(ctx, result); err != nil {
		return err
	}
	if err := buffered(h.Out, func(w io.Writer) error { return h.print(ctx, w, result) }); err != nil {
		return cannotWrite("to standard output", err)
	}
	for _, note := range result.Notes {
		h.say("note: " + h.terminal().Spell(note.String()))
	}
	return nil
}

func (h *headless) writeFiles(ctx context.Context, result *analysis.Result) error {
	if h.out != "" && h.out != "-" {
		if err := h.files.Write(h.out, func(w io.Writer) error { return report.WriteRows(ctx, w, result) }); err != nil {
			return err
		}
	}
	if h.plot == "" {
		return nil
	}
	return h.files.Write(h.plot, func(w io.Writer) error { return report.WritePlot(ctx, w, result, figure.View{}, h.plot) })
}

func (h *headless) terminal() ui.Terminal {
	t := h.Environment.Terminal()
	t.ASCII = t.ASCII || h.ascii
	return t
}

func (h *headless) print(ctx context.Context, w io.Writer, result *analysis.Result) error {
	switch {
	case h.json:
		return report.WriteJSON(w, result)
	case h.out == "-":
		return report.WriteRows(ctx, w, result)
	}
	t := h.terminal()
	if fd, isTerminal := terminalOf(h.Out); isTerminal {
		const chartWidth, chartHeight = 100, 18
		board, err := figure.Draw(ctx, result, figure.View{})
		if err != nil {
			return err
		}
		if width, _, _ := term.GetSize(fd); width >= ui.MinWidth/2 {
			t.Width, t.Height = min(width, chartWidth), chartHeight
			fmt.Fprintf(w, "%s\n\n", ui.RenderChart(board.Charts[figure.Main], t))
		}
	}
	return report.WriteTable(ctx, w, result, t.Spell)
}
