package serve_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// BenchmarkClass steps ten times a second before 200 followers, who have 10 window sizes among them
// or one each. The server is a process of its own, and the followers' screens are replayed only once
// the clock has stopped. A step that a follower never saw counts as late. Run it with -benchtime 100x.
func BenchmarkClass(b *testing.B) {
	for _, screen := range []stepped{{"mixture", "2", "  iteration ", 0, 12}, {"curve", "1", "degree ‹", 3, 6}} {
		for _, sizes := range []int{10, 200} {
			b.Run(fmt.Sprintf("%s/sizes=%d", screen.name, sizes), func(b *testing.B) { benchmarkClass(b, screen, sizes) })
		}
	}
}

// stepped is a screen on which the arrows move a labelled number up from first and back, by span.
type stepped struct {
	name, key, label string
	first, span      int
}

func benchmarkClass(b *testing.B, screen stepped, sizes int) {
	const followers, stepInterval, idleTime = 200, 100 * time.Millisecond, 3 * time.Second
	c, server := startProgram(b)
	pid, teacher := server.Process.Pid, c.present()
	teacher.press(screen.key, screen.label+strconv.Itoa(screen.first))
	emptyMemory := peakMemory(pid)
	recordings := make([]*recording, followers)
	for i := range recordings {
		// From 80x24 to 200x60, in no particular proportion.
		size := i % sizes
		r := &recording{width: 80 + size*67%121, height: 24 + size*23%37}
		v := c.prepare(guest{width: r.width, height: r.height, term: []string{"xterm-256color", "xterm-256color", "xterm"}[i%3]})
		defer v.conn.Close()
		recordings[i], v.session.Stdout = r, r
		check(v.session.Shell())
	}
	teacher.sees(fmt.Sprintf("%d of %[1]d follow", followers))
	time.Sleep(time.Second)
	start := cpuTime(pid)
	time.Sleep(idleTime)
	idle := cpuTime(pid) - start

	var steps []sighting
	number, tick := screen.first, time.Tick(stepInterval)
	for b.Loop() {
		key, change := right, 1
		if len(steps)/screen.span%2 == 1 {
			key, change = left, -1
		}
		number += change
		steps = append(steps, sighting{time.Now(), number})
		must(teacher.keyboard.Write([]byte(key)))
		<-tick
	}
	time.Sleep(time.Second)
	busy, memory := cpuTime(pid)-start-idle, peakMemory(pid)-emptyMemory

	var (
		delays []float64
		bytes  int
	)
	for _, r := range recordings {
		seen, size := r.replay(b, regexp.MustCompile(screen.label+`(\d+)`), steps[0].at)
		for _, step := range steps {
			delay := math.Inf(1)
			if i := slices.IndexFunc(seen, func(s sighting) bool { return s.number == step.number && s.at.After(step.at) }); i >= 0 {
				delay = seen[i].at.Sub(step.at).Seconds() * 1000
			}
			delays = append(delays, delay)
		}
		bytes += size
	}
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(delays[len(delays)/2], "p50-ms")
	b.ReportMetric(delays[len(delays)*99/100], "p99-ms")
	b.ReportMetric(float64(bytes)/float64(len(delays)), "B/viewer/step")
	b.ReportMetric(float64(memory)/1e6/followers, "MB/viewer")
	b.ReportMetric(busy.Seconds()*1000/float64(len(steps)), "cpu-ms/step")
	b.ReportMetric(100*idle.Seconds()/idleTime.Seconds(), "idle-%core")
}

type sighting struct {
	at     time.Time
	number int
}

// recording is what one follower received, and when.
type recording struct {
	width, height int
	mutex         sync.Mutex
	times         []time.Time
	chunks        []string
}

func (r *recording) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.times, r.chunks = append(r.times, time.Now()), append(r.chunks, string(data))
	return len(data), nil
}

// replay returns the numbers that were on screen, and the bytes that came after a moment.
func (r *recording) replay(t testing.TB, number *regexp.Regexp, since time.Time) (seen []sighting, bytes int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	screen := newEmulator(t, r.width, r.height)
	for i, chunk := range r.chunks {
		if must(screen.WriteString(chunk)); r.times[i].After(since) {
			bytes += len(chunk)
		}
		if found := number.FindStringSubmatch(screen.String()); found != nil {
			seen = append(seen, sighting{r.times[i], must(strconv.Atoi(found[1]))})
		}
	}
	return seen, bytes
}

// cpuTime adds the user and system times of proc_pid_stat(5), which count hundredths of a second.
func cpuTime(pid int) time.Duration {
	_, stat, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))), ") ")
	fields := strings.Fields(stat)
	return time.Duration(must(strconv.Atoi(fields[11]))+must(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}

// peakMemory is the most that was ever resident, in bytes.
func peakMemory(pid int) int {
	_, status, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmHWM:")
	return must(strconv.Atoi(strings.Fields(status)[0])) << 10
}
