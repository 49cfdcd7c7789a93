package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
)

// request is a Spec as flags fill it in, with the files behind it.
type request struct {
	Console
	spec  analysis.Spec
	files files
	ascii bool
}

func (c Console) newRequest(command *cobra.Command, kind analysis.Kind, topics analysis.Topic) *request {
	r := &request{Console: c, spec: analysis.NewSpec(kind, analysis.Source{})}
	analysis.Bind(command.Flags(), &r.spec, topics|analysis.AnyFit|analysis.Drawing|analysis.Reading)
	command.Flags().BoolVar(&r.ascii, "ascii", false, "draw in plain ASCII")
	r.completeFlags(command)
	return r
}

// input is the path to read: the argument, "-" for a pipe, or nothing for a demo or no data at all.
func (r *request) input(given []string) (string, error) {
	if err := r.spec.Read.Dataset().Validate(); err != nil {
		return "", analysis.UsageError(err.Error())
	}
	switch {
	case len(given) > 0 && r.spec.Demo != nil:
		return "", analysis.Usagef("give a file or --demo, not both")
	case len(given) > 0:
		return given[0], nil
	case r.spec.Demo == nil && r.piped():
		return "-", nil
	}
	return "", nil
}

func (r *request) load(ctx context.Context, path string) (err error) {
	if path != "" {
		r.spec.Table, err = r.files.load(ctx, r.Console, path, r.spec.Read)
	}
	return err
}

// mixtureKind tells a mixture of curves from a plain one.
func (r *request) mixtureKind() analysis.Kind {
	s := r.spec
	if s.Y != "" || s.Demo != nil && len(s.X) == 0 && analysis.DemoKind(s.Demo) == analysis.CurveMixture {
		return analysis.CurveMixture
	}
	return analysis.Mixture
}
