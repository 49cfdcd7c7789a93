package dataset

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestValues(t *testing.T) {
	for cells, expected := range map[string]string{
		"+1|.5|5.|1e3|１２|−2|(3)|1 234 567":            "v=1 0.5 5 1000 12 -2 -3 1234567",
		"1,234.5|12,34,567|1,234":                     "v=1234.5 1234567 1234",
		"1|NA|-|NaN|Inf|-inf|null|1e999|0x10|1_0|2|3": "v=1 NaN NaN NaN NaN NaN NaN NaN NaN NaN 2 3",
		"12%|7.5 %|0|0.12":                            "v[%]=12 7.5 0 NaN",
		"$1,234|-$5|$-6|($7)|8":                       "v[$]=1234 -5 -6 -7 8",
		"1.234,50 €|€2":                               "v[€]=1234.5 2",
		"5 kg|6kg":                                    "v[kg]=5 6",
		"1|2|3k":                                      "v=1 2 NaN",
		"0|0|0|5ms":                                   "v[ms]=0 0 0 5",
		"5m|6m":                                       "v[m]=5 6",
		"12ms|1.1s|250µs|3ms|2m|0":                    "v[ms]=12 1100 0.25 3 120000 0",
		"1h 30m|45 min|2h":                            "v[min]=90 45 120",
		"1:02:03|0:00:01.5|1:23.4":                    "v[s]=3723 1.5 83.4",
		"12:30 AM|1:15 pm":                            "v[min]=30 795",
		"01/02/2024|13/02/2024":                       "v=2024-02-01 2024-02-13",
		"1/2/24|2/13/99":                              "v=2024-01-02 1999-02-13",
		"01.02.2024|2023-02-29|2024-02-29":            "v=2024-02-01 – 2024-02-29",
		"2024-03|Mar 2024|03/2024|2024-Q2":            "v=2024-03-01 2024-03-01 2024-03-01 2024-04-01",
	} {
		t.Run(cells, func(t *testing.T) {
			content := "n\tv\n1\t" + strings.ReplaceAll(cells, "|", "\n1\t")
			_, got, _ := strings.Cut(describe(mustRead(t, content, Options{})), "; ")
			want(t, got, expected)
		})
	}
	want(t, describe(mustRead(t, "date,n\n20240301,20240301\n", Options{})), "date=2024-03-01; n=20240301")
}

func TestTimesAgreeWithTheTimePackage(t *testing.T) {
	layouts := []string{
		time.RFC3339, time.RFC3339Nano, time.RFC1123Z, time.RFC822Z, time.RubyDate, time.ANSIC, time.DateTime, time.DateOnly,
		"2006-01-02 15:04:05.000 -0700", "2006/01/02 15:04", "20060102T150405Z0700", "02/Jan/2006:15:04:05 -0700", "2 January 2006",
		"Monday, January 2, 2006 at 3:04 PM", "2-Jan-06", "02.01.2006 15:04", "2/1/2006 3:04:05 pm", "2006年1月2日", "2006-01-02 15:04:05-07",
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 1800*rapid.IntRange(-20, 26).Draw(t, "zone"))
		moment := time.UnixMilli(rapid.Int64Range(1e9, 3e12).Draw(t, "moment")).In(zone)
		for _, layout := range layouts {
			spelled := moment.Format(layout)
			expected, _ := time.Parse(layout, spelled)
			got := (&reading{dayFirst: true}).parse([]byte(spelled))
			if got.class != instant || math.Round(got.number*1000) != float64(expected.UnixMilli()) {
				t.Fatalf("%q read as %+v", spelled, got)
			}
		}
	})
}

// checkDecimal compares scanDecimal with strconv, with and without digits beyond the cell.
func checkDecimal(t interface{ Fatalf(string, ...any) }, s string) {
	for _, cell := range [][]byte{[]byte(s + "12345678")[:len(s)], []byte(s)[:len(s):len(s)]} {
		got, n, _ := scanDecimal(cell, '.', 0)
		if n == 0 {
			continue
		}
		if expected, _ := strconv.ParseFloat(strings.Replace(s[:n], "D", "e", 1), 64); math.Float64bits(got) != math.Float64bits(expected) {
			t.Fatalf("%q read as %v, not %v", s[:n], got, expected)
		}
	}
}

func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	spelling := rapid.StringMatching(`-?[0-9]{1,22}(\.0{0,9}[0-9]{0,22})?(e-?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			s := spelling.Draw(t, "spelling")
			if _, n, _ := scanDecimal([]byte(s), '.', 0); n != len(s) {
				t.Fatalf("read %d bytes of %q", n, s)
			}
			checkDecimal(t, s)
		}
	})
	// The hardest numbers lie next to halfway between two floats.
	for i := range 20_000 {
		v := math.Ldexp(1+math.Mod(float64(i)*math.Phi, 1), i%140-60)
		halfway := new(big.Float).SetPrec(60).Add(big.NewFloat(v), big.NewFloat(math.Nextafter(v, math.Inf(1))))
		halfway.SetMantExp(halfway, -1)
		for _, s := range []string{halfway.Text('e', 16), halfway.Text('e', 18), halfway.Text('e', 30), halfway.Text('f', i%19), strconv.FormatFloat(v, 'f', -1, 64)} {
			checkDecimal(t, s)
		}
	}
}

func TestParseReadsWhatUsersType(t *testing.T) {
	table := mustRead(t, "when;dur;price;n\n13/02/2024;12ms;1,5 €;3\n", Options{})
	when, dur, price, n := table.Columns[0], table.Columns[1], table.Columns[2], table.Columns[3]
	for _, c := range []struct {
		column      *Column
		typed, want string
	}{
		{when, "2024-03-01T14:30", "2024-03-01 14:30:00"}, {when, "01/03/2024", "2024-03-01"}, {when, "2030", "2030-01-01"},
		{dur, "1.5s", "1500"}, {dur, "20", "20"}, {price, "2.5", "2.5"}, {price, "€2,5", "2.5"}, {n, " -1e3", "-1000"},
	} {
		v, err := c.column.Parse(c.typed)
		if err != nil {
			t.Error(err)
		}
		want(t, c.column.Format(v), c.want)
	}
	for _, c := range []struct {
		column      *Column
		typed, want string
	}{
		{when, "12", "not a date"}, {dur, "5kg", "not a duration"}, {price, "$2", "number in €"}, {n, "NaN", "not a number"},
		{n, "1,234", "decimals or thousands"}, {&Column{Kind: Time}, "01/02/2024", "day or the month"},
	} {
		_, err := c.column.Parse(c.typed)
		wantError(t, err, c.want)
	}
}

func TestInConvertsAsReadingWould(t *testing.T) {
	c := mustRead(t, "d\n1.1s\n-\n90s\n", Options{}).Columns[0]
	ms, _ := c.In("ms")
	want(t, ms, []float64{1100, math.NaN(), 90000})
	minutes, _ := c.In("min")
	want(t, minutes[2], 1.5)
	_, err := c.In("€")
	wantError(t, err, "is in s", "€")
}
