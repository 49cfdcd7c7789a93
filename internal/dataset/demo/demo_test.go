package demo

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/likely/likely/internal/dataset"
)

func table(t *testing.T, name string, draw Draw) *dataset.Table {
	t.Helper()
	d, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return d.Table(draw)
}

func TestSamplesMatchNumPy(t *testing.T) {
	for _, name := range []string{"sine", "signal"} {
		want, err := dataset.Open(t.Context(), "../../testdata/seeds/"+name+".csv", dataset.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, column := range table(t, name, Draw{}).Columns {
			if !floats.EqualApprox(column.Values, want.Columns[i].Values, 1e-14) {
				t.Errorf("%s: column %s differs", name, column.Name)
			}
		}
	}
}

func TestFaithfulIsStandardised(t *testing.T) {
	for _, column := range table(t, "faithful", Draw{}).Columns {
		if mean, sd := stat.PopMeanStdDev(column.Values, nil); math.Abs(mean) > 1e-14 || math.Abs(sd-1) > 1e-14 {
			t.Errorf("%s has mean %g and sd %g", column.Name, mean, sd)
		}
	}
}

func TestEveryDemoHasItsStatedSize(t *testing.T) {
	for _, d := range All {
		if rows := d.Table(Draw{Seed: 7}).Rows(); rows != d.N {
			t.Errorf("%s has %d rows, not %d", d.Name, rows, d.N)
		}
	}
}
