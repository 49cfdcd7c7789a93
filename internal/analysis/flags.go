package analysis

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
)

// Topic groups flags by the commands that take them.
type Topic int

// The topics. Combine them with |.
const (
	Reading Topic = 1 << iota
	Drawing
	AnyFit
	CurveOnly
	MixtureOnly
)

// codec reads a flag into a Spec and writes it back. A flag that repeats writes several values.
type codec struct {
	kind  string
	read  func(*Spec, string) error
	write func(Spec) []string
}

// flag is the one record of an option: it parses command lines and lessons, and prints the command
// that reproduces a screen.
type flag struct {
	name, short string
	topic       Topic
	usage       string
	codec
}

var flags = []flag{
	{"demo", "", AnyFit, "built-in data `NAME` in place of a file", field(func(s *Spec) **demo.Demo { return &s.Demo }, demo.Find, demoName)},
	{"n", "", Drawing, "draw `N` points for the demo", field(func(s *Spec) *int { return &s.Draw.N }, parseCount, strconv.Itoa)},
	{"seed", "", Drawing, "seed `S` for the demo and for random starts (default 0)", field(func(s *Spec) *uint32 { return &s.Draw.Seed }, parseSeed, writeSeed)},
	{"noise", "", Drawing, "the `SD` of the demo's noise", field(func(s *Spec) *float64 { return &s.Draw.Noise }, parsePositive, text.Exact)},

	{"encoding", "", Reading, "text encoding `NAME`, if not Unicode", word(func(s *Spec) *string { return &s.Read.Encoding })},
	{"sheet", "", Reading, "the workbook's sheet, by `NAME` or number", word(func(s *Spec) *string { return &s.Read.Sheet })},
	{"decimal", "", Reading, "the decimal mark, where it is ambiguous: `point|comma`", word(func(s *Spec) *string { return &s.Read.Decimal })},
	{"dates", "", Reading, "day or month first, where it is ambiguous: `dmy|mdy`", word(func(s *Spec) *string { return &s.Read.DateOrder })},
	{"header", "", Reading, "whether the first row names the columns: `yes|no`", word(func(s *Spec) *string { return &s.Read.Header })},

	{"x", "x", AnyFit, "x `COLUMN`, by name or number from 1; a mixture takes several: a,b", words(func(s *Spec) *[]string { return &s.X }, keepWhole)},
	{"y", "y", AnyFit, "y `COLUMN`; with em it asks for a mixture of curves", word(func(s *Spec) *string { return &s.Y })},
	{"degree", "", AnyFit, "the degree, `N|auto` (default auto; 1 for a mixture of curves)", automatic(func(s *Spec) *int { return &s.Degree }, Unset, parseWhole, strconv.Itoa)},
	{"exclude", "", AnyFit, "leave out these `LINES` of the file: 7,12", codec{"list", readExcluded, writeExcluded}},
	{"move", "", AnyFit, "fit a line with other values: `LINE=X,Y`", codec{"list", readMoved, writeMoved}},
	{"add", "", AnyFit, "fit one more point: `X,Y`", codec{"list", readAdded, writeAdded}},

	{"sd", "", CurveOnly, "`COLUMN` of each y's known standard deviation", word(func(s *Spec) *string { return &s.SD })},
	{"ridge", "", CurveOnly, "ridge penalty `λ`", number(func(s *Spec) *float64 { return &s.Ridge })},
	{"bayes", "", CurveOnly, "the Bayesian fit, with α and β set by the evidence", toggle(func(s *Spec) *bool { return &s.Bayes })},
	{"at", "", CurveOnly, "predict y at `X,...`", words(func(s *Spec) *[]string { return &s.At }, SplitValues)},
	{"solve", "", CurveOnly, "find every x where the curve equals `Y,...`", words(func(s *Spec) *[]string { return &s.Solve }, SplitValues)},
	{"level", "", CurveOnly, "the intervals' probability `P` (default 0.9)", number(func(s *Spec) *float64 { return &s.Level })},
	{"shift", "", CurveOnly, "move a coefficient off its best value: `POWER=AMOUNT`", field(func(s *Spec) *Shift { return &s.Shift }, parseShift, writeShift)},
	{"resamples", "", CurveOnly, "count the bands' coverage over `N` samples of the demo", field(func(s *Spec) *int { return &s.Resamples }, parseCount, strconv.Itoa)},

	{"k", "k", MixtureOnly, "components, `N|auto` (default auto)", automatic(func(s *Spec) *int { return &s.K }, 0, parseCount, strconv.Itoa)},
	{"cov", "", MixtureOnly, "covariance, `full|diag|tied|spherical` (default full)", choice(func(s *Spec) *em.Covariance { return &s.Covariance }, "full", "diag", "tied", "spherical")},
	{"count", "", MixtureOnly, "`COLUMN` of how many times each row occurred", word(func(s *Spec) *string { return &s.Count })},
	{"textbook", "", MixtureOnly, "linear scale, no background, exact values", codec{"bool", readTextbook, func(Spec) []string { return nil }}},
	{"scale", "", MixtureOnly, "`auto|linear|log` (default auto)", choice(func(s *Spec) *em.Choice { return &s.Log }, "auto", "log", "linear")},
	{"background", "", MixtureOnly, "a flat component for outliers, `auto|on|off` (default auto)", choice(func(s *Spec) *em.Choice { return &s.Background }, "auto", "on", "off")},
	{"resolution", "", MixtureOnly, "the rounding step, `auto|H`; 0 for exact values (default auto)", automatic(func(s *Spec) *float64 { return &s.Resolution }, Unset, parseSize, text.Exact)},
	{"weights", "", MixtureOnly, "starting weights `W,...`", codec{"list", readWeights, writeWeights}},
	{"means", "", MixtureOnly, "starting means `M,...`; in 2-D '2,50;4,80'; for curves, their coefficients", groups(func(s *Spec) *[][]float64 { return &s.Start.Means })},
	{"sds", "", MixtureOnly, "starting standard deviations `S,...`", groups(func(s *Spec) *[][]float64 { return &s.Start.SDs })},
	{"restart", "", MixtureOnly, "run plain EM from random start number `N`", field(func(s *Spec) *int { return &s.Restart }, parseCount, strconv.Itoa)},
	{"steps", "", MixtureOnly, "exactly `N` plain EM iterations, with no search", field(func(s *Spec) *int { return &s.Steps }, parseWhole, strconv.Itoa)},
	{"iteration", "", MixtureOnly, "search, then give plain EM's iteration `N` from the start that won", field(func(s *Spec) *int { return &s.Iteration }, parseWhole, strconv.Itoa)},
	{"nudge", "", MixtureOnly, "move a parameter on the way: `ITERATION:A:mean1|sd|weight=BY`", codec{"list", readNudge, writeNudges}},
	{"trace", "", MixtureOnly, "report every iteration", toggle(func(s *Spec) *bool { return &s.Trace })},
}

// boundFlag is a flag as pflag wants it.
type boundFlag struct {
	codec
	spec *Spec
}

func (b boundFlag) Set(value string) error { return b.read(b.spec, value) }
func (b boundFlag) Type() string           { return b.kind }
func (boundFlag) String() string           { return "" }

// Bind adds the flags of some topics to a set, to be parsed into s.
func Bind(set *pflag.FlagSet, s *Spec, topics Topic) {
	for _, f := range flags {
		if f.topic&topics != 0 {
			if added := set.VarPF(boundFlag{f.codec, s}, f.name, f.short, f.usage); f.kind == "bool" {
				added.NoOptDefVal = "true"
			}
		}
	}
}

// Given returns the name of a flag of the topic that was on the command line, if any was.
func Given(set *pflag.FlagSet, topic Topic) (name string, given bool) {
	for _, f := range flags {
		if f.topic == topic && set.Changed(f.name) {
			return f.name, true
		}
	}
	return "", false
}

// Arguments are the flags that parse back into s.
func (s Spec) Arguments() (arguments []string) {
	usual := NewSpec(s.Kind, Source{})
	for _, f := range flags {
		values := f.write(s)
		// The explorer opens a demo at a set degree or start unless told otherwise.
		spelled := s.Demo != nil && (f.name == "degree" && s.Kind == Curve || f.name == "k" && s.Kind != Curve && s.Searches())
		if slices.Equal(values, f.write(usual)) && !spelled {
			continue
		}
		name := "--" + f.name
		if f.short != "" {
			name = "-" + f.short
		}
		for _, value := range values {
			if arguments = append(arguments, name); f.kind != "bool" {
				arguments = append(arguments, value)
			}
		}
	}
	return arguments
}

func field[T any](of func(*Spec) *T, parse func(string) (T, error), write func(T) string) codec {
	return codec{
		kind: "value",
		read: func(s *Spec, typed string) (err error) {
			*of(s), err = parse(typed)
			return err
		},
		write: func(s Spec) []string { return []string{write(*of(&s))} },
	}
}

func word(of func(*Spec) *string) codec {
	return field(of, func(typed string) (string, error) { return typed, nil }, func(value string) string { return value })
}

func number(of func(*Spec) *float64) codec { return field(of, parseNumber, text.Exact) }

func toggle(of func(*Spec) *bool) codec {
	c := field(of, strconv.ParseBool, strconv.FormatBool)
	c.kind = "bool"
	return c
}

func automatic[T comparable](of func(*Spec) *T, auto T, parse func(string) (T, error), write func(T) string) codec {
	return field(of, func(typed string) (T, error) {
		if strings.EqualFold(typed, "auto") {
			return auto, nil
		}
		value, err := parse(typed)
		if err != nil {
			err = errors.New(err.Error() + ", or auto")
		}
		return value, err
	}, func(value T) string {
		if value == auto {
			return "auto"
		}
		return write(value)
	})
}

// choice names the values of an enumeration, in their order.
func choice[T ~int](of func(*Spec) *T, names ...string) codec {
	return field(of, func(typed string) (T, error) {
		if i := slices.Index(names, strings.ToLower(typed)); i >= 0 {
			return T(i), nil
		}
		return 0, errors.New("use one of " + strings.Join(names, ", "))
	}, func(value T) string { return names[value] })
}

func words(of func(*Spec) *[]string, split func(string) []string) codec {
	return codec{
		kind: "list",
		read: func(s *Spec, typed string) error {
			*of(s) = append(*of(s), split(typed)...)
			return nil
		},
		write: func(s Spec) []string { return *of(&s) },
	}
}

func groups(of func(*Spec) *[][]float64) codec {
	return field(of, func(typed string) ([][]float64, error) { return parseList(typed, ";", parseNumbers) },
		func(value [][]float64) string { return text.List(value, ";", writeNumbers) })
}
