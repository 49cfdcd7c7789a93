package cli

import (
	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
)

func (c Console) fitCommand() *cobra.Command {
	return c.headlessCommand(&cobra.Command{
		Use:   "fit [FILE]",
		Short: "Fit a polynomial, with standard errors and intervals",
		Long: `Fit a polynomial by maximum likelihood, choosing its degree unless told. The result goes to
standard output and the notes on it to standard error. FILE may be - for standard input.`,
		Example: `  likely fit --demo sine --degree 3
  likely fit data.csv -x time -y height --at 12.5 --plot fit.svg
  likely fit calibration.csv --sd err --level 0.95 --solve 0.5
  likely fit data.csv --json > curve.json`,
	}, analysis.Curve, analysis.CurveOnly)
}
