package cli

import (
	"encoding/csv"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
)

func (c Console) sampleCommand() *cobra.Command {
	spec := analysis.NewSpec(analysis.Curve, analysis.Source{})
	command := &cobra.Command{
		Use:   "sample DEMO",
		Short: "Print a demo's data as CSV",
		Long: "Print a demo's data as CSV, with every digit. The draws are those of NumPy's RandomState(seed).\n\n" +
			text.List(demo.All, "\n", func(d *demo.Demo) string { return fmt.Sprintf("  %-9s %s", d.Name, d.About) }),
		Example: `  likely sample sine
  likely sample signal --n 5000 --seed 7 > signal.csv`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeDemos,
		RunE: func(command *cobra.Command, given []string) (err error) {
			if spec.Demo, err = demo.Find(given[0]); err != nil {
				return analysis.UsageError(err.Error())
			}
			if err := spec.Validate(); err != nil {
				return err
			}
			out := csv.NewWriter(c.Out)
			_ = out.Write(spec.Demo.Columns)
			if err := spec.Demo.Table(spec.Draw).Records(command.Context(), func(_ int, cells []string) error { return out.Write(cells) }); err != nil {
				return err
			}
			out.Flush()
			return out.Error()
		},
	}
	analysis.Bind(command.Flags(), &spec, analysis.Drawing)
	return command
}
