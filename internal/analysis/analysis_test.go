package analysis

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/pflag"

	"github.com/likely/likely/internal/dataset"
)

func parse(t *testing.T, kind Kind, arguments ...string) Spec {
	t.Helper()
	s, set := NewSpec(kind, Source{}), pflag.NewFlagSet("test", pflag.ContinueOnError)
	Bind(set, &s, ^Topic(0))
	if err := set.Parse(arguments); err != nil {
		t.Fatal(err)
	}
	return s
}

func fitted(t *testing.T, kind Kind, content, flags string) *Result {
	t.Helper()
	s := parse(t, kind, strings.Fields(flags)...)
	var err error
	if content != "" {
		if s.Table, err = dataset.Read(t.Context(), "data", strings.NewReader(content), dataset.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	r, err := NewEngine().Run(t.Context(), s, Observer{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryFlagSurvivesPrinting(t *testing.T) {
	const all = `--demo sine --n 1e3 --seed 4000000000 --noise 0.1 --encoding sjis --sheet 2 --decimal comma --dates dmy --header no
		-x a,b -x c -y d --degree 4 --exclude 9,3 --move 5=1e-9,-2 --add -1,2 --add 3,4 --sd e --ridge 0.25 --bayes --at -1,2 --solve 3
		--level 0.5 --shift 2=-0.1 --resamples 10 -k 3 --cov tied --count n --textbook --scale log --background on --resolution 0.5
		--weights 1,2 --means 2,50;4,80 --sds 1,2 --restart 2 --steps 0 --iteration 3 --nudge 1:B:mean2=-0.5 --nudge 2:AB:sd=0.1 --trace`
	for _, f := range flags {
		if !strings.Contains(all, "-"+f.name+" ") && !strings.HasSuffix(all, f.name) && !strings.Contains(all, f.name+"\n") {
			t.Errorf("--%s is not tried", f.name)
		}
	}
	s := parse(t, Mixture, strings.Fields(all)...)
	if again := parse(t, Mixture, s.Arguments()...); !reflect.DeepEqual(s, again) {
		t.Errorf("%v parses to\n%+v, not\n%+v", s.Arguments(), again, s)
	}
}

func TestEditsEqualAnEditedFile(t *testing.T) {
	edited := fitted(t, Curve, "x,y\n1,2\n2,\n3,9\n4,5\n5,4\n6,8\n7,7\n", "--degree 1 --exclude 4,8 --move 6=5,6 --add 9,11")
	twin := fitted(t, Curve, "x,y\n1,2\n4,5\n5,6\n6,8\n9,11\n", "--degree 1")
	if !slices.Equal(edited.Curve.Coefficients, twin.Curve.Coefficients) {
		t.Errorf("got %v, want %v", edited.Curve.Coefficients, twin.Curve.Coefficients)
	}
	for i, line := range []int{2, 5, 6, 7, -1} {
		if p, found := edited.Data.Find(line); !found || !reflect.DeepEqual(p, edited.Data.Point(i)) || p.Line != line {
			t.Errorf("row %d is %v, but line %d is %v", i, edited.Data.Point(i), line, p)
		}
	}
	if _, found := edited.Data.Find(3); found {
		t.Error("the skipped line was found")
	}
	if edited.Data.Table.Columns[1].Values[4] != 4 {
		t.Error("the edit reached the table")
	}
}

func TestLinesAfterARunOfExclusions(t *testing.T) {
	data := fitted(t, Curve, "", "--demo sine --exclude 3,4,5,7").Data
	for i, line := range []int{2, 6, 8, 9, 10, 11} {
		if got := data.Point(i).Line; got != line {
			t.Errorf("row %d is line %d, not %d", i, got, line)
		}
	}
}

func TestNudgeLeavesTheBackgroundItsWeight(t *testing.T) {
	const flags = "--demo wild -y y --degree 3 -k 1 --background on --iteration 3"
	before, after := fitted(t, CurveMixture, "", flags).Mixture, fitted(t, CurveMixture, "", flags+" --nudge 3:A:mean1=0.5").Mixture
	if lift := after.Components[0].Curve.At(0.3) - before.Components[0].Curve.At(0.3); math.Abs(after.Background-before.Background) > 1e-12 || math.Abs(lift-0.5) > 1e-12 {
		t.Errorf("the background went from %g to %g, and the curve rose by %g", before.Background, after.Background, lift)
	}
}

func TestLeverageWeighsByTheErrorBars(t *testing.T) {
	// For a constant, a row's leverage is its share of Σ 1/sd²: 4 / (4 + 1).
	r := fitted(t, Curve, "x,y,s\n1,0,0.5\n2,5,1\n", "--degree 0 --sd s")
	if got := r.Describe(r.Data.Point(0)); !strings.HasSuffix(got, "residual -1 · leverage 0.8") {
		t.Errorf("got %q", got)
	}
}

func TestFormulasHoldTheStepsNumbers(t *testing.T) {
	// At the start, N(5 | 5, 1) = 0.3989 and N(5 | −5, 5²) = 0.0108.
	passages := fitted(t, Mixture, "", "--demo signal --steps 1").Formulas(WholeStep, Point{2, []float64{5}})
	if got := []string{passages[0].Lines[1], passages[1].Lines[0]}; !slices.Equal(got, []string{"qA = 0.5 × 0.3989 / 0.2049 = 0.9736", "πA = NA / N = 440.9 / 1000 = 0.4409"}) {
		t.Errorf("got %q", got)
	}
}

func TestRoundedValuesFillTheirIntervals(t *testing.T) {
	tally, err := fitted(t, Mixture, "v\n1\n1\n1\n3\n", "-k 1").Data.Tally(t.Context(), Projection{Step: 1}, Span{0, 4})
	if got := []float64{tally.Density(0, 0.5), tally.Density(0.5, 1), tally.Density(1, 1.5), tally.Density(2.5, 3)}; err != nil || !slices.Equal(got, []float64{0, 0.75, 0.75, 0.25}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestQueueingForASlotHoldsUpNobody(t *testing.T) {
	var m memo[int]
	full := make(gate, 1)
	full <- struct{}{}
	go func() { _, _ = m.getSlowly(t.Context(), full, "k", func() (int, error) { return 1, nil }) }()
	for _, slow := range []gate{nil, full} {
		if v, err := m.getSlowly(t.Context(), slow, "k", func() (int, error) { return 2, nil }); v != 2 || err != nil {
			t.Errorf("got %d, %v", v, err)
		}
	}
}

func TestDatesCountFromTheFirst(t *testing.T) {
	r := fitted(t, Curve, "day,y\n2024-03-01,1\n2024-03-03,5\n2024-03-06,11\n2024-03-11,21\n", "--at Mar-8,2024,2024-03-09 --solve 7")
	if c := r.Curve; !slices.Equal(c.Coefficients, []float64{1, 2}) || c.Predictions[0].Mean != 15 || r.Data.Variables[0].Format(c.Solutions[0].X, 0) != "2024-03-04" {
		t.Errorf("got %v, %v, %v", c.Coefficients, c.Predictions, c.Solutions)
	}
	if note, _ := r.Note(NoteTime); !strings.Contains(note.Message, "days since 2024-03-01") {
		t.Errorf("the note is %q", note.Message)
	}
}

func TestStepStory(t *testing.T) {
	story, _ := fitted(t, Mixture, "", "--demo signal --steps 2").Story(WholeStep)
	if want := "M-step: A moved from 3.29 to 3.06 and gained 64 points."; story != want {
		t.Errorf("got %q, want %q", story, want)
	}
}

func TestDescribeGivesResponsibilitiesAndScore(t *testing.T) {
	r := fitted(t, Mixture, "", "--demo signal --steps 26")
	// A value of 0 is six sds from the signal, yet likely under the whole model: 0.431·N(0 | −0.104, 2.927²) = e^−2.84.
	if got, want := r.Describe(Point{7, []float64{0}}), "line 7: x 0 · B 100% A 0% · score 2.84"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMemoSharesWorkAndForgetsCancellation(t *testing.T) {
	var (
		m     memo[int]
		runs  atomic.Int32
		group sync.WaitGroup
	)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := m.get(ctx, "k", func() (int, error) { cancel(); return 0, ctx.Err() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for range 20 {
		group.Go(func() {
			if v, err := m.get(t.Context(), "k", func() (int, error) { return int(runs.Add(1)), nil }); v != 1 || err != nil {
				t.Errorf("got %d, %v", v, err)
			}
		})
	}
	group.Wait()
}

func TestDraftsComeBeforeTheResult(t *testing.T) {
	for kind, flags := range map[Kind]string{Curve: "--demo sine --n 50000 --degree 5", Mixture: "--demo signal --n 50000 --steps 2"} {
		var shown []*Result
		s := parse(t, kind, strings.Fields(flags)...)
		last, err := NewEngine().Run(t.Context(), s, Observer{Show: func(r *Result) { shown = append(shown, r) }})
		if err != nil || !shown[0].Draft || last.Draft || last != shown[len(shown)-1] {
			t.Fatalf("%s: %d results, %v", kind, len(shown), err)
		}
		if headless := fitted(t, kind, "", flags); !reflect.DeepEqual(headless.Scorer(), last.Scorer()) {
			t.Errorf("%s: the explorer's fit is not the command's", kind)
		}
	}
}
