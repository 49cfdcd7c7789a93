package serve_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/serve"
)

func TestFollowBranchRejoinAndRecall(t *testing.T) {
	c := startClass(t, nil)
	early := c.join(opening)
	early.press(left, "degree ‹2›")
	teacher := c.present()
	early.sees("following", opening)
	teacher.press(right, "degree ‹4›", "1 of 1 follow")
	early.sees("degree ‹4›")

	late := c.joinAs(guest{width: 132, height: 43})
	late.sees("following", "degree ‹4›")
	late.fills(132, 43)
	early.fills(80, 24)
	teacher.sees("2 of 2 follow")

	early.press(right, "degree ‹5›", "f follows")
	teacher.press(left+left, "degree ‹2›", "1 of 2 follow")
	late.sees("degree ‹2›")
	early.press(right, "degree ‹6›")
	early.press("f", "following", "degree ‹2›")

	late.press("2", "[2 Mixture]")
	teacher.press("f", "Called everyone back", "2 of 2 follow")
	late.sees("following", "[1 Curve]")
	late.press("q")
	late.ends(0, "")
	teacher.sees("1 of 1 follow")
}

func TestRejoiningTakesTheLatestScreenAtOnce(t *testing.T) {
	c := startClass(t, nil)
	teacher, viewer := c.present(opening), c.join(opening)
	viewer.press("-", "degree ‹2›")
	teacher.press("+++", "degree ‹6›")
	viewer.press("f+", "degree ‹7›", "f follows")
}

func TestKeysTypedAheadCount(t *testing.T) {
	c := startClass(t, nil)
	c.join().press("++", "degree ‹5›")
	c.present().press("-", "degree ‹2›")
	c.join().press("-", "degree ‹1›", "f follows")
}

func TestFollowersSeeCaptionsAndTheCursor(t *testing.T) {
	c := startClass(t, nil)
	teacher, viewer := c.present(opening), c.join(opening)
	teacher.press("p", "exclude")
	viewer.sees("[◉]", "line 7: x", "following")
	teacher.press("l", "Lessons")
	teacher.press("\r\r", "2/")
	viewer.sees("What maximum likelihood is  2/", "following")
}

func TestPersonalKeysKeepFollowing(t *testing.T) {
	c := startClass(t, nil)
	teacher, viewer := c.present(opening), c.join(opening)
	viewer.press("?", "Keys")
	viewer.press("?A", "degree <3>", "following")
	teacher.press(right, "degree ‹4›", "1 of 1 follow")
	viewer.sees("degree <4>")
}

func TestPresenterReconnects(t *testing.T) {
	c := startClass(t, nil)
	teacher, patient, restless := c.present(), c.join("following"), c.join("following")
	teacher.press("2"+right+right, "iteration 2")
	check(teacher.conn.Close())
	patient.sees("the presenter has left", "iteration 2")
	restless.sees("the presenter has left", "iteration 2")
	restless.press(left, "iteration 1")
	restless.press("f", "Nobody is presenting")

	teacher = c.present("iteration 2")
	teacher.press(right, "iteration 3", "1 of 2 follow")
	patient.sees("following", "iteration 3")
	restless.sees("f follows", "iteration 1")

	// The old connection may linger after a laptop has changed networks.
	second := c.present("iteration 3")
	second.press(right, "iteration 4")
	teacher.sees("following", "iteration 4")
	second.press("q")
	teacher.sees("presenting", "iteration 4")
	teacher.press(right)
	patient.sees("iteration 5")
}

func TestViewersAffectNobodyElse(t *testing.T) {
	c := startClass(t, nil)
	teacher := c.present(opening)
	teacher.press("px", "1 excluded")
	join := func() *client {
		v := c.joinAs(guest{width: 120, height: 30})
		v.sees("1 excluded")
		return v
	}
	watcher, first, second := join(), join(), join()
	watcher.fills(120, 30)
	before := watcher.screen()
	first.press(right+"x", "2 excluded")
	second.press("ur", "seed 1")
	first.press("u", "1 excluded", "seed 0")
	teacher.sees("1 of 3 follow", "1 excluded")
	for _, viewer := range []*client{watcher, first, second} {
		viewer.press("f", before)
	}
}

func TestServedFileIsFittedOnce(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 400)
	for i := range values {
		values[i] = random.NormFloat64() + float64(i%2*10)
	}
	c := startClass(t, func(config *serve.Config) {
		config.Sources = []analysis.Source{{Table: dataset.FromColumns("humps.csv", []string{"size"}, [][]float64{values})}}
	})
	const fitted = "components ‹2› auto"
	release := c.server.TakeEverySlot()
	first := c.join("Searching")
	release()
	first.sees(fitted)
	first.press("q")
	first.ends(0, "")

	defer c.server.TakeEverySlot()()
	c.join(fitted, "humps.csv")
	c.present(fitted).press("\x1b[A", "components ‹3›")
}

func TestDemosAreLimitedInSize(t *testing.T) {
	viewer := startClass(t, nil).join(opening)
	viewer.press(strings.Repeat("]", 20), "100,000 points here")
}
