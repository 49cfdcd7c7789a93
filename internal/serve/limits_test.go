package serve_test

import (
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/serve"
)

func TestFullClassRefusesPolitely(t *testing.T) {
	c := startClass(t, func(config *serve.Config) { config.MaxViewers = 2 })
	first := c.join(opening)
	c.join(opening)
	c.join().ends(1, "the class is full")
	teacher := c.present("2 of 2 follow")
	check(first.conn.Close())
	teacher.sees("1 of 1 follow")
	c.join("following")
}

func TestSlowHandshakesAreClosed(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Handshake = time.Second })
	seated, silent, shellless := c.join(opening), c.silent(), c.prepare(guest{})
	must(io.ReadAll(silent))
	_ = shellless.conn.Wait()
	seated.press(right, "degree ‹4›")
}

func TestHangingConnectionsKeepNobodyOut(t *testing.T) {
	c := startClass(t, func(config *serve.Config) { config.MaxViewers = 2 })
	seated, oldest := c.join(opening), c.silent()
	for range serve.SpareConnections + 2 {
		c.silent()
	}
	must(io.ReadAll(oldest))
	c.present(opening)
	c.join("following")
	seated.sees("following")
}

func TestOnlyIdleViewersTimeOut(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Idle = time.Second })
	teacher := c.present(opening)
	follower, idler := c.join("following"), c.join("following")
	idler.press(left)
	idler.ends(1, "without input")
	teacher.press(right)
	follower.sees("degree ‹4›")
	teacher.press("q")
	follower.ends(1, "without input")
}

func TestClientThatOutstaysItsSessionIsClosed(t *testing.T) {
	t.Parallel()
	viewer := startClass(t, func(config *serve.Config) { config.Timeouts.Write = 500 * time.Millisecond }).join(opening)
	check(viewer.keyboard.(io.Closer).Close())
	viewer.ends(0, "")
	_ = viewer.conn.Wait()
}

// stall joins with the largest window, and never reads.
func (c *class) stall() {
	v := c.prepare(guest{width: 400, height: 120})
	c.t.Cleanup(func() { _ = v.conn.Close() })
	must(v.session.StdoutPipe())
	check(v.session.Shell())
}

// resampleUntil has a follower see every new sample, for as long as something is amiss.
func resampleUntil(c *class, teacher *client, look func() (amiss string)) {
	follower, seed := c.join("following"), 0
	eventually(c.t, func() string {
		seed++
		teacher.press("r")
		follower.sees("seed " + strconv.Itoa(seed))
		return look()
	})
}

func TestStalledClientCostsNobodyAFrame(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Write = time.Hour })
	teacher, twin := c.present(opening), c.prepare(guest{width: 400, height: 120})
	defer twin.conn.Close()
	c.stall()
	twin.session.Stdout = &twin.received
	check(twin.session.Shell())
	resampleUntil(c, teacher, func() string {
		const window = 2 << 20 // what the client takes without reading
		if len(twin.received.String()) > window*3/2 {
			return ""
		}
		return "too little was sent to fill the stalled client's window"
	})
	teacher.sees("3 of 3 follow")
}

func TestStalledClientIsDropped(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Write = time.Second })
	teacher := c.present(opening)
	c.stall()
	resampleUntil(c, teacher, func() string {
		if strings.Contains(c.log.String(), "stopped reading") {
			return ""
		}
		return "the stalled client is still connected"
	})
	teacher.sees("1 of 1 follow")
}

func TestFloodsAreEnded(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Flood = 300 * time.Millisecond })
	teacher, follower := c.present(opening), c.join("following")
	var flooders []*client
	for _, flood := range []string{
		strings.Repeat(right+left, 2000), strings.Repeat("r", 70_000), "\x1b[200~" + strings.Repeat("1,2\n", 20_000), strings.Repeat("\xff", 5000),
	} {
		flooder := c.join(opening)
		flooder.press(flood)
		flooders = append(flooders, flooder)
	}
	teacher.press(right)
	follower.sees("degree ‹4›")
	for _, flooder := range flooders {
		flooder.ends(1, "too much input")
	}
}

func TestBurstsAndNoiseAreSurvived(t *testing.T) {
	t.Parallel()
	c := startClass(t, nil)
	c.join(opening).press(strings.Repeat(right+left, 160)+left, "degree ‹2›")
	c.join(opening).press("\x1b[200~"+strings.Repeat("q", 10_000)+"\x1b[201~"+left, "degree ‹2›")
	c.join(opening).press(strings.Repeat("\x1b[<32;9;9M", 3000)+left, "degree ‹2›")

	slow := c.join(opening)
	slow.press("+\x1b[<32;", "degree ‹4›")
	slow.press("2;2M+\x1b[", "degree ‹5›")
	slow.press("C", "degree ‹6›")

	random := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"\x1b[<0;0;0M", "\x1b[<64;99999999999999999999;9M", "\x1b[<32;65535;65535M", "\x1b[<", "\x1b[M", "\x1b[", "\x1b]11;", "\xff", "\x00", "温"}
	var noise strings.Builder
	for range 60 {
		noise.WriteString(pieces[random.IntN(len(pieces))])
	}
	viewer := c.join(opening)
	viewer.press(noise.String() + "\t\t\t\t\t\t\x03")
	viewer.ends(0, "")
}

func TestPanicEndsOneConnection(t *testing.T) {
	c := startClass(t, func(config *serve.Config) {
		// Listing a source that has no table dereferences nil.
		config.Sources = []analysis.Source{{Table: dataset.FromColumns("line.csv", []string{"x", "y"}, [][]float64{{1, 2, 3, 4, 5}, {2, 4.1, 5.9, 8.2, 9.9}})}, {}}
	})
	teacher := c.present("degree")
	follower, unlucky := c.join("following"), c.join("following")
	unlucky.press("o")
	unlucky.ends(1, "the explorer failed")
	c.logs("nil pointer", "openSources")
	if strings.Contains(unlucky.received.String(), ".go:") {
		t.Error("the client was sent the stack")
	}
	teacher.press("2", "1 of 1 follow")
	follower.sees("[2 Mixture]")
}

func TestStoppingWaitsForNobody(t *testing.T) {
	t.Parallel()
	c := startClass(t, func(config *serve.Config) { config.Timeouts.Shutdown = 500 * time.Millisecond })
	viewer, silent := c.join(opening), c.silent()
	check(c.stop())
	viewer.ends(0, "The server has stopped.")
	must(io.ReadAll(silent))
}

func TestThousandConnectionsLeaveNothingBehind(t *testing.T) {
	c := startClass(t, nil)
	teacher := c.present(opening)
	visit := func(count int) {
		const atOnce = 20
		var visitors sync.WaitGroup
		for first := range atOnce {
			visitors.Go(func() {
				for i := first; i < count; i += atOnce {
					visitAndLeave(c, i)
				}
			})
		}
		visitors.Wait()
		teacher.sees("0 of 0 follow")
	}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc) - len(c.log.String()) - len(teacher.received.String())
	}
	goroutines := runtime.NumGoroutine()
	settle := func() {
		eventually(t, func() string {
			if stacks := make([]byte, 1<<16); runtime.NumGoroutine() > goroutines {
				return "goroutines are left:\n" + string(stacks[:runtime.Stack(stacks, true)])
			}
			return ""
		})
	}
	visit(150)
	settle()
	before := heap()
	visit(1000)
	settle()
	eventually(t, func() string {
		if grown := heap() - before; grown > 400<<10 {
			return "the heap grew by " + strconv.Itoa(grown)
		}
		return ""
	})
}

// visitAndLeave connects and goes away, in one of several manners.
func visitAndLeave(c *class, manner int) {
	v := c.prepare(guest{})
	defer v.conn.Close()
	if manner %= 5; manner == 0 {
		check(v.session.WindowChange(30, 100))
		return
	}
	output := must(v.session.StdoutPipe())
	check(v.session.Shell())
	must(io.ReadFull(output, make([]byte, 200)))
	switch manner {
	case 1:
		must(io.WriteString(v.keyboard, "q"))
		must(io.Copy(io.Discard, output))
	case 2:
		must(io.WriteString(v.keyboard, "2 "))
	case 3:
		check(v.session.Close())
	}
}
