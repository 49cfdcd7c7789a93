//go:build unix

// Bench runs likely and its peers on the same data and cores, checks that their answers agree, and
// prints the ratios as a Markdown table. Run it from the top of the repository:
//
//	go run ./internal/bench -peers DIR
//
// docs/performance.md says how to install the peers.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
)

func main() {
	log.SetFlags(0)
	peers := flag.String("peers", "", "the `folder` that holds python and Rscript (default: the PATH)")
	only := flag.String("only", "", "run only the races whose name matches this `pattern`")
	flag.Parse()
	if flag.NArg() > 0 {
		work(flag.Args())
		return
	}
	pattern := regexp.MustCompile(*only)
	folder := must(os.MkdirTemp("", "likely-bench"))
	t := newTrack(folder, *peers)
	fmt.Println("| work | likely | peer | its time | ratio | target | answers |\n|---|---|---|---|---|---|---|")
	for _, r := range races() {
		if pattern.MatchString(r.name) {
			r.run(t, r.name)
		}
	}
	check(os.RemoveAll(folder))
	if t.disagreed {
		log.Fatal("some answers disagree")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
