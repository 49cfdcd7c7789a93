package figure

import (
	"slices"
	"time"
)

// calendarStep is a round stretch of time, with the layouts of its labels and of what they omit.
type calendarStep struct {
	length        time.Duration
	months        int
	label, common string
}

func calendarSteps() (steps []calendarStep) {
	add := func(unit time.Duration, label, common string, counts ...time.Duration) {
		for _, count := range counts {
			steps = append(steps, calendarStep{length: count * unit, label: label, common: common})
		}
	}
	add(time.Second, time.TimeOnly, time.DateOnly, 1, 2, 5, 10, 15, 30)
	add(time.Minute, "15:04", time.DateOnly, 1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)
	add(24*time.Hour, "Jan 2", "2006", 1, 2, 7, 14)
	for _, months := range []int{1, 2, 3, 6} {
		steps = append(steps, calendarStep{months: months, label: "2006-01"})
	}
	for _, years := range []int{1, 2, 5, 10, 20, 50, 100, 500} {
		steps = append(steps, calendarStep{months: 12 * years, label: "2006"})
	}
	return steps
}

// instants lists the step's round times from one time to another, stopping at limit.
func (s calendarStep) instants(from, to time.Time, limit int) (times []time.Time) {
	t := from.Truncate(s.length)
	if s.months > 0 {
		month := (from.Year()*12 + int(from.Month()) - 1) / s.months * s.months
		t = time.Date(month/12, time.Month(month%12+1), 1, 0, 0, 0, 0, time.UTC)
	}
	for ; !t.After(to) && len(times) < limit; t = t.AddDate(0, s.months, 0).Add(s.length) {
		if !t.Before(from) {
			times = append(times, t)
		}
	}
	return times
}

func timeTicks(a Axis, most int) (ticks []Tick, note string) {
	for _, step := range calendarSteps() {
		times := step.instants(a.Variable.Time(a.Min), a.Variable.Time(a.Max), most+1)
		if len(times) == 0 {
			break
		}
		ticks = nil
		for _, t := range times {
			label := t.Format(step.label)
			if step.common == time.DateOnly && t.Format(step.common) != times[0].Format(step.common) && t.Truncate(24*time.Hour).Equal(t) {
				label = t.Format("Jan 2")
			}
			if !slices.ContainsFunc(ticks, func(other Tick) bool { return other.Label == label }) {
				ticks = append(ticks, Tick{a.Variable.FromSeconds(float64(t.Unix())), label})
			}
		}
		if len(times) <= most && len(ticks) == len(times) {
			return ticks, times[0].Format(step.common)
		}
	}
	return nil, ""
}
