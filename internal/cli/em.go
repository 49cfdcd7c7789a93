package cli

import (
	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
)

func (c Console) emCommand() *cobra.Command {
	return c.headlessCommand(&cobra.Command{
		Use:   "em [FILE]",
		Short: "Find the populations in some columns, and the rows that belong to none",
		Long: `Fit a mixture of normal distributions, or with -y a mixture of curves. Unless told, it chooses
the number of components, the scale, a background for outliers and the rounding step, and states
each choice on standard error. With --means, --restart or --steps it runs plain EM from one start,
and those choices default to --textbook. FILE may be - for standard input.`,
		Example: `  likely em access.log -x dur --out scored.csv
  likely em --demo signal --steps 5 --trace
  likely em data.csv -x height,weight -k 3 --plot groups.png
  likely em --demo lines -x x -y y -k 2 --degree 1`,
	}, analysis.Mixture, analysis.MixtureOnly)
}
