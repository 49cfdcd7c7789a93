package text

import (
	"math"
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Clean("a\x1b[2J\tb\u202e\x9b"), "a\ufffd[2J b\ufffd\ufffd"},
		{Digits(2.68, 4), "2.680"},
		{Digits(9.99996, 4), "10.00"},
		{Digits(-1.23456e-7, 4), "-1.235e-7"},
		{Digits(21400.1, 4), "21400"},
		{Digits(math.Inf(1), 4), Undefined},
		{Brief(1200, 3), "1200"},
		{Brief(2e-9, 3), "2e-9"},
		{Digits(1e9+200, Resolving(1e9+200, 20, 4)), "1000000200"},
		{Exact(1.7e9), "1700000000"},
		{Fixed(-1930.4559), "-1930.46"},
		{Percent(0.9), "90%"},
		{Plural(1000, "row"), "1,000 rows"},
		{Power("x", 12), "x¹²"},
		{Letter(27), "AB"},
		{strings.Join(AlignPoints([]string{"-0.21", "11.7", "5"}), "|"), "-0.21|11.7 | 5   "},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
