package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/report"
)

func (c Console) applyCommand() *cobra.Command {
	var (
		spec analysis.Spec
		out  string
	)
	command := &cobra.Command{
		Use:   "apply RESULT.json [FILE]",
		Short: "Score new rows with a saved result",
		Long: `Score the rows of FILE, or of standard input, with a result saved by fit --json or em --json, and
print them as --out does. Columns are found by the names that they had in the fit. Rows are scored
as they arrive, so the input may be endless.`,
		Example: `  likely apply curve.json new.csv
  tail -f access.log | likely apply latency.json`,
		Args: arguments(1, 2),
		RunE: func(command *cobra.Command, given []string) error {
			if err := spec.Read.Dataset().Validate(); err != nil {
				return analysis.UsageError(err.Error())
			}
			if len(given) == 1 && !c.piped() {
				return analysis.Usagef("name the file to score, or pipe it in")
			}
			return c.apply(command.Context(), given[0], append(given, "-")[1], out, spec.Read.Dataset())
		},
	}
	analysis.Bind(command.Flags(), &spec, analysis.Reading)
	command.Flags().StringVar(&out, "out", "-", "write the rows to `ROWS.csv`")
	return command
}

// open opens a file, or standard input for "-".
func (c Console) open(path string) (name string, r io.ReadCloser, err error) {
	if path == "-" {
		return standardInput, io.NopCloser(c.In), nil
	}
	r, err = os.Open(path)
	if failure, found := errors.AsType[*fs.PathError](err); found {
		err = fmt.Errorf("%s: %w", path, failure.Err)
	}
	return path, r, err
}

func (c Console) apply(ctx context.Context, savedPath, path, out string, options dataset.Options) error {
	if savedPath == "-" && path == "-" {
		return analysis.Usagef("the result and the rows cannot both come from standard input")
	}
	name, saved, err := c.open(savedPath)
	if err != nil {
		return err
	}
	defer saved.Close()
	model, err := report.ReadSaved(name, saved)
	if err != nil {
		return err
	}
	name, input, err := c.open(path)
	if err != nil {
		return err
	}
	defer input.Close()
	score := func(w io.Writer) error {
		rows := report.NewRowWriter(w, model)
		err := dataset.Stream(ctx, name, input, options, func(batch *dataset.Table) error { return rows.Write(ctx, batch) })
		if err == nil && rows.Skipped > 0 {
			c.say("note: " + analysis.SkippedMessage(rows.Skipped, rows.SkippedLines, nil))
		}
		return err
	}
	if out == "-" {
		return score(c.Out)
	}
	var files files
	files.protectInput(c, savedPath)
	files.protectInput(c, path)
	return files.Write(out, score)
}
