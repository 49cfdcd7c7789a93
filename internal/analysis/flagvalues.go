package analysis

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/likely/likely/em"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
)

func parseNumber(typed string) (float64, error) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(typed), "−", "-"), 64)
	if err != nil || !text.Finite(value) {
		return 0, fmt.Errorf("%q is not a number", typed)
	}
	return value, nil
}

func parseSize(typed string) (float64, error) {
	if value, err := parseNumber(typed); err == nil && value >= 0 {
		return value, nil
	}
	return 0, errors.New("use a number from 0 up")
}

func parsePositive(typed string) (float64, error) {
	if value, err := parseNumber(typed); err == nil && value > 0 {
		return value, nil
	}
	return 0, errors.New("use a positive number")
}

// parseInteger also takes forms such as 1e6.
func parseInteger(typed string, least, most float64) (int, error) {
	value, err := parseNumber(typed)
	switch {
	case err == nil && value > most:
		return 0, fmt.Errorf("use a number up to %s", text.Count(int(most)))
	case err != nil || value < least || value != float64(int(value)):
		return 0, fmt.Errorf("use a whole number from %g up", least)
	}
	return int(value), nil
}

func parseWhole(typed string) (int, error) { return parseInteger(typed, 0, 1<<31-1) }
func parseCount(typed string) (int, error) { return parseInteger(typed, 1, 1<<31-1) }

func parseSeed(typed string) (uint32, error) {
	seed, err := parseInteger(typed, 0, 1<<32-1)
	return uint32(seed), err
}

func writeSeed(seed uint32) string { return fmt.Sprint(seed) }

func demoName(d *demo.Demo) string {
	if d == nil {
		return ""
	}
	return d.Name
}

func parseList[T any](typed, separator string, parse func(string) (T, error)) (items []T, _ error) {
	for part := range strings.SplitSeq(typed, separator) {
		item, err := parse(part)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func parseNumbers(typed string) ([]float64, error) { return parseList(typed, ",", parseNumber) }
func writeNumbers(values []float64) string         { return text.List(values, ",", text.Exact) }

func keepWhole(typed string) []string { return []string{typed} }

// SplitValues splits a list of x or y values as typed.
func SplitValues(typed string) (values []string) {
	for value := range strings.SplitSeq(typed, ",") {
		values = append(values, strings.TrimSpace(value))
	}
	return values
}

func readTextbook(s *Spec, typed string) error {
	on, err := strconv.ParseBool(typed)
	if !on {
		return err
	}
	// A choice that is spelled out wins, whichever flag comes first.
	given := *s
	*s = s.Textbook()
	if given.Log != em.Auto {
		s.Log = given.Log
	}
	if given.Background != em.Auto {
		s.Background = given.Background
	}
	s.Resolution = max(0, given.Resolution)
	return nil
}

func readWeights(s *Spec, typed string) (err error) {
	s.Start.Weights, err = parseNumbers(strings.ReplaceAll(typed, ";", ","))
	return err
}

func writeWeights(s Spec) []string { return []string{writeNumbers(s.Start.Weights)} }

func readExcluded(s *Spec, typed string) error {
	lines, err := parseList(typed, ",", parseCount)
	s.Edits.Excluded = slices.Compact(slices.Sorted(slices.Values(append(lines, s.Edits.Excluded...))))
	return err
}

func writeExcluded(s Spec) []string { return []string{text.List(s.Edits.Excluded, ",", strconv.Itoa)} }

func readMoved(s *Spec, typed string) error {
	where, to, _ := strings.Cut(typed, "=")
	line, lineErr := parseCount(where)
	values, err := parseNumbers(to)
	if lineErr != nil || err != nil {
		return errors.New("use LINE=VALUES, as in 7=0.5,1.2")
	}
	s.Edits = s.Edits.Move(Point{line, values})
	return nil
}

func writeMoved(s Spec) (moves []string) {
	for _, line := range slices.Sorted(maps.Keys(s.Edits.Moved)) {
		moves = append(moves, fmt.Sprintf("%d=%s", line, writeNumbers(s.Edits.Moved[line])))
	}
	return moves
}

func readAdded(s *Spec, typed string) error {
	values, err := parseNumbers(typed)
	s.Edits, _ = s.Edits.Add(values)
	return err
}

func writeAdded(s Spec) (points []string) {
	for _, values := range s.Edits.Added {
		points = append(points, writeNumbers(values))
	}
	return points
}

func parseShift(typed string) (Shift, error) {
	power, amount, _ := strings.Cut(typed, "=")
	n, powerErr := parseWhole(power)
	by, err := parseNumber(amount)
	if powerErr != nil || err != nil {
		return Shift{}, errors.New("use POWER=AMOUNT, as in 1=0.5")
	}
	return Shift{n, by}, nil
}

func writeShift(s Shift) string { return fmt.Sprintf("%d=%s", s.Power, text.Exact(s.By)) }

func (p Parameter) String() string {
	switch p {
	case Weight:
		return "weight"
	case Width:
		return "sd"
	}
	return fmt.Sprint("mean", int(p)+1)
}

func (n Nudge) target() string { return text.Letter(n.Component) + ":" + n.Parameter.String() }

func readNudge(s *Spec, typed string) error {
	iteration, rest, _ := strings.Cut(typed, ":")
	target, amount, _ := strings.Cut(rest, "=")
	at, iterationErr := parseInteger(iteration, 0, MaxSteps)
	by, err := parseNumber(amount)
	for component := 0; component < em.MaxComponents && iterationErr == nil && err == nil; component++ {
		for parameter := Weight; parameter < em.MaxColumns; parameter++ {
			if n := (Nudge{at, component, parameter, by}); strings.EqualFold(n.target(), target) {
				s.Nudges = append(s.Nudges, n)
				return nil
			}
		}
	}
	return errors.New("use ITERATION:COMPONENT:PARAMETER=BY, as in 3:A:mean1=0.5")
}

func writeNudges(s Spec) (nudges []string) {
	for _, n := range s.Nudges {
		nudges = append(nudges, fmt.Sprintf("%d:%s=%s", n.Iteration, n.target(), text.Exact(n.By)))
	}
	return nudges
}
