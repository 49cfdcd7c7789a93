//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/likely/likely/internal/text"
)

const scripts = "internal/bench/peers/"

// track holds the contenders' command lines.
type track struct {
	folder                    string
	likely, library, portable []string
	python, mclust, armadillo []string
	disagreed                 bool
}

func newTrack(folder, peers string) *track {
	built := func(name string) string { return filepath.Join(folder, name) }
	t := &track{
		folder: folder, likely: []string{built("likely")}, library: []string{must(os.Executable())}, portable: []string{built("portable")},
		python: []string{filepath.Join(peers, "python"), scripts + "peers.py"}, mclust: []string{filepath.Join(peers, "Rscript"), scripts + "mclust.R"},
		armadillo: []string{built("armadillo")},
	}
	launch([]string{"go", "build", "-o", t.likely[0], "."})
	launch([]string{"go", "build", "-tags", "purego", "-o", t.portable[0], "./internal/bench"})
	launch([]string{"g++", "-O3", "-march=native", "-fopenmp", "-o", t.armadillo[0], scripts + "armadillo.cpp", "-larmadillo"})
	return t
}

// lap is one contender's time and answer.
type lap struct {
	seconds, answer float64
	peakBytes       float64
	output          []byte
}

// launch times a whole process.
func launch(program []string, arguments ...string) lap {
	command := exec.Command(program[0], slices.Concat(program[1:], arguments)...)
	// Settings that hold OpenBLAS to old kernels would handicap the peers.
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OPENBLAS_") })
	var complaints bytes.Buffer
	command.Stderr = &complaints
	began := time.Now()
	output, err := command.Output()
	if err != nil {
		log.Fatalf("%v: %v\n%s", command.Args, err, &complaints)
	}
	return lap{seconds: time.Since(began).Seconds(), output: output, peakBytes: 1024 * float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)}
}

// reported runs a contender that times itself, and prints its seconds and its answer.
func reported(program []string, arguments ...string) lap {
	l := launch(program, arguments...)
	must(fmt.Sscan(string(l.output), &l.seconds, &l.answer))
	return l
}

// fastest is the best of several whole processes.
func fastest(runs int, program []string, arguments ...string) lap {
	best := lap{seconds: math.Inf(1)}
	for range runs {
		if l := launch(program, arguments...); l.seconds < best.seconds {
			best = l
		}
	}
	return best
}

// result is what the races read of likely's JSON.
type result struct {
	LogLikelihood float64 `json:"log_likelihood"`
	Sigma         float64
	K             int
}

func (t *track) command(runs int, arguments ...string) (l lap, r result) {
	l = fastest(runs, t.likely, append(arguments, "--json")...)
	check(json.Unmarshal(l.output, &r))
	return l, r
}

func (t *track) print(work string, ours lap, peer string, theirs lap, target float64, verdict string) {
	milliseconds := func(l lap) string { return text.Brief(1000*l.seconds, 3) + " ms" }
	ratio, met := theirs.seconds/ours.seconds, ""
	if ratio < target {
		met = ", missed"
	}
	fmt.Printf("| %s | %s | %s | %s | %sx | %gx%s | %s |\n", work, milliseconds(ours), peer, milliseconds(theirs), text.Brief(ratio, 3), target, met, verdict)
}

func (t *track) verdict(sound bool, words string) string {
	if !sound {
		t.disagreed = true
		return "DISAGREE: " + words
	}
	return words
}

// agreement compares answers that should be equal.
func (t *track) agreement(ours, theirs float64) string {
	gap := math.Abs(ours/theirs - 1)
	return t.verdict(gap < 1e-6, fmt.Sprintf("agree to %.0e", max(gap, 1e-16)))
}

// lead compares log-likelihoods, of which ours must not be the lower.
func (t *track) lead(ours, theirs float64) string {
	return t.verdict(ours > theirs-0.01, "peer's log L is "+text.Brief(ours-theirs, 2)+" short")
}
