package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/model"
)

type explorer struct {
	*request
	screen, lesson string
}

func (c Console) explorerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "likely [FILE]",
		Short: "Explore maximum likelihood in the terminal",
		Long: `Explore maximum likelihood: change a polynomial's degree live, and step through EM for mixtures.
With no FILE it opens the demos, or standard input if that is a pipe. It takes the flags of fit and
em, and opens in that state. Inside, ? lists the keys and l the lessons.`,
		Example: `  likely
  likely data.csv
  likely access.log -x dur
  likely --lesson overfitting`,
		Args: arguments(0, 1),
	}
	e := &explorer{}
	command.Flags().StringVar(&e.screen, "screen", "", "the first screen: `curve|mixture|curves`")
	command.Flags().StringVar(&e.lesson, "lesson", "", "open the guided tour `NAME`")
	_ = command.RegisterFlagCompletionFunc("lesson", completeLessons)
	e.request = c.newRequest(command, analysis.Curve, analysis.CurveOnly|analysis.MixtureOnly)
	command.RunE = e.run
	return command
}

func (e *explorer) run(command *cobra.Command, given []string) error {
	config := model.Config{Engine: analysis.NewEngine(), ASCII: e.ascii, MaxRows: demo.MaxRows, Files: &e.files}
	path, err := e.input(given)
	if err != nil {
		return err
	}
	if e.lesson != "" {
		if config.Lesson, err = model.FindLesson(e.lesson); err != nil {
			return analysis.UsageError(err.Error())
		}
	}
	told, err := e.chooseScreen(command.Flags())
	if err != nil {
		return err
	}
	if path == "" {
		e.openDemo(command.Flags(), told)
	}
	if err := e.spec.Validate(); err != nil {
		return err
	}
	if _, isTerminal := terminalOf(e.Out); !isTerminal && path == "-" {
		return errNoTerminal
	}
	if err := e.load(command.Context(), path); err != nil {
		return err
	}
	if table := e.spec.Table; table != nil {
		if config.Sources = []analysis.Source{e.spec.Source}; !told {
			e.spec.Kind = analysis.NaturalKind(table)
		}
	}
	if e.spec.Kind != analysis.Curve && !e.spec.Searches() && e.spec.Steps == analysis.Unset {
		e.spec.Steps = 0
	}
	if err := config.Engine.Check(command.Context(), e.spec); err != nil {
		return err
	}
	config.Opening = e.spec
	return e.explore(command.Context(), config)
}

// chooseScreen sets the kind if the flags tell it.
func (e *explorer) chooseScreen(flags *pflag.FlagSet) (told bool, _ error) {
	curveFlag, forCurve := analysis.Given(flags, analysis.CurveOnly)
	mixtureFlag, forMixture := analysis.Given(flags, analysis.MixtureOnly)
	named := analysis.Kind(slices.Index(analysis.ScreenNames, e.screen))
	switch s := &e.spec; {
	case e.screen != "" && named < 0:
		return false, analysis.Usagef("--screen must be curve, mixture or curves")
	case e.screen != "":
		s.Kind = named
	case forMixture:
		s.Kind = e.mixtureKind()
	case s.Demo != nil && analysis.DemoKind(s.Demo) == analysis.CurveMixture && !forCurve:
		s.Kind = analysis.CurveMixture
	case forCurve || s.Y != "" || flags.Changed("degree"):
		s.Kind = analysis.Curve
	case len(s.X) > 0:
		s.Kind = analysis.Mixture
	default:
		return false, nil
	}
	switch {
	case forCurve && e.spec.Kind != analysis.Curve:
		return true, analysis.Usagef("--%s is for a curve, not a mixture", curveFlag)
	case forMixture && e.spec.Kind == analysis.Curve:
		return true, analysis.Usagef("--%s is for a mixture, not a curve", mixtureFlag)
	case e.spec.Kind == analysis.Mixture && e.spec.Y != "":
		return true, analysis.Usagef("-y is for curves; a mixture takes its columns with -x")
	}
	return true, nil
}

// openDemo starts at the demo's own degree, or at the start of EM unless a search is asked for.
func (e *explorer) openDemo(flags *pflag.FlagSet, kindTold bool) {
	s := &e.spec
	if s.Demo == nil {
		s.Demo = analysis.FirstDemo(s.Kind)
	} else if !kindTold {
		s.Kind = analysis.DemoKind(s.Demo)
	}
	switch {
	case s.Kind == analysis.Curve && !flags.Changed("degree") && s.Demo.Shape == demo.OneCurve:
		s.Degree = min(s.Demo.Degree, s.Demo.Complete(s.Draw).N-1)
	case s.Kind != analysis.Curve && s.Position() == analysis.Unset && !flags.Changed("k"):
		s.Steps = 0
	}
}
