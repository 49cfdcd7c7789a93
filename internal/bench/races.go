//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/likely/likely/internal/text"
)

type race struct {
	name string
	run  func(t *track, name string)
}

func races() (all []race) {
	for _, shape := range [][3]int{{1e6, 1, 2}, {1e6, 1, 8}, {1e6, 2, 4}, {2e5, 8, 8}, {5e5, 3, 5}, {1e5, 20, 3}} {
		name := fmt.Sprintf("EM iteration: %s rows, %d-D, K=%d", text.Count(shape[0]), shape[1], shape[2])
		all = append(all, race{name, func(t *track, name string) { t.iteration(name, shape[0], shape[1], shape[2]) }})
	}
	return append(all,
		race{"Converged fit: 100,000 rows, K=3", (*track).converged},
		race{"Defaults, K unknown: 1,000,000 rows, 1-D", func(t *track, name string) { t.defaults(name, 1, 3) }},
		race{"Defaults, K unknown: 1,000,000 rows, 2-D", func(t *track, name string) { t.defaults(name, 2, 4) }},
		race{"Degrees 0 to 20: 1,000,000 points", (*track).degrees},
		race{"`fit --degree 9`: CSV of 10,000,000 rows", (*track).largeFile},
		race{"`fit --degree 3`: CSV of 100 rows", (*track).smallFile},
	)
}

// iteration starts everyone from the first K rows with unit covariances, and compares the
// log-likelihood after the same number of iterations.
func (t *track) iteration(name string, rows, columns, k int) {
	arguments := slices.Concat([]string{"iterate"}, t.raw(clusters(rows, columns, k)), []string{strconv.Itoa(k)})
	ours, portable := reported(t.library, arguments...), reported(t.portable, arguments...)
	var (
		peer, verdict string
		best          lap
	)
	for _, rival := range []struct {
		name    string
		program []string
	}{{"Armadillo", t.armadillo}, {"mclust", t.mclust}, {"scikit-learn", t.python}} {
		theirs := reported(rival.program, arguments...)
		if agreed := t.agreement(ours.answer, theirs.answer); peer == "" || theirs.seconds < best.seconds {
			peer, best, verdict = rival.name, theirs, agreed
		} else if strings.HasPrefix(agreed, "DISAGREE") {
			verdict += "; " + rival.name + " " + agreed
		}
	}
	t.print(name, ours, peer, best, 7, verdict)
	t.print("the same, portable code", portable, peer, best, 1.5, t.agreement(portable.answer, best.answer))
}

func (t *track) converged(name string) {
	data := overlapping(1e5)
	ours, r := t.command(10, "em", t.csv(data), "-k", "3")
	strict := reported(t.python, slices.Concat([]string{"reach"}, t.raw(data), []string{"3", text.Exact(r.LogLikelihood - 0.01)})...)
	t.print(name, ours, "scikit-learn, run to the same log L", strict, 200, t.lead(r.LogLikelihood, strict.answer))
	usual := reported(t.mclust, slices.Concat([]string{"default"}, t.raw(data), []string{"3"})...)
	t.print("the same", ours, "mclust's default", usual, 10, t.lead(r.LogLikelihood, usual.answer))
}

func (t *track) defaults(name string, columns, k int) {
	data := clusters(1e6, columns, k)
	ours, r := t.command(5, "em", t.csv(data))
	theirs := reported(t.python, slices.Concat([]string{"default"}, t.raw(data), []string{strconv.Itoa(k)})...)
	t.print(name, ours, "scikit-learn, told K", theirs, 2, t.verdict(r.K == k, fmt.Sprintf("K=%d; %s", r.K, t.lead(r.LogLikelihood, theirs.answer))))
}

func (t *track) degrees(name string) {
	arguments := slices.Concat([]string{"polyfit"}, t.raw(wave(1e6)), []string{"20"})
	ours, theirs := reported(t.library, arguments...), reported(t.python, arguments...)
	t.print(name, ours, "NumPy, degree 20 alone", theirs, 15, t.agreement(ours.answer, theirs.answer))
}

// wholeProcess races fit against a Python script that prints σ.
func (t *track) wholeProcess(rows, degree int, script string) (ours, theirs lap, verdict string) {
	path := t.csv(wave(rows))
	ours, r := t.command(10, "fit", path, "--degree", strconv.Itoa(degree))
	theirs = fastest(3, t.python[:1], scripts+script, path, strconv.Itoa(degree))
	return ours, theirs, t.agreement(r.Sigma, must(strconv.ParseFloat(strings.TrimSpace(string(theirs.output)), 64)))
}

func (t *track) largeFile(name string) {
	const rows = 1e7
	ours, theirs, verdict := t.wholeProcess(rows, 9, "polars_fit.py")
	peak := reported(t.library, "peak", t.likely[0], "fit", filepath.Join(t.folder, csvName), "--degree", "9")
	t.print(name, ours, "polars and NumPy", theirs, 3, fmt.Sprintf("%s; peak memory %.2fx the columns", verdict, peak.answer/(16*rows)))
}

func (t *track) smallFile(name string) {
	ours, theirs, verdict := t.wholeProcess(100, 3, "sklearn_fit.py")
	t.print(name, ours, "Python with scikit-learn", theirs, 100, verdict)
}
