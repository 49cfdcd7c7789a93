package dataset

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/likely/likely/internal/text"
)

var (
	errWorkbookSize = errors.New("the workbook unpacks to more than 1 GiB, which is the limit; save the sheet as CSV")
	errNoWorkbook   = errors.New("this is a zip archive or a damaged workbook; unpack it, or save it as .xlsx or CSV")
)

// readWorkbook writes one sheet as CSV, a line for each row, so that it is read as any table is.
func readWorkbook(ctx context.Context, r io.Reader, o Options) (table io.Reader, notes []string, err error) {
	defer func() {
		if recover() != nil { // excelize trusts the indexes in a file
			err = errNoWorkbook
		}
	}()
	book, err := excelize.OpenReader(io.LimitReader(r, maxWorkbook), excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil && strings.Contains(err.Error(), "unzip size exceeds") {
		return nil, nil, errWorkbookSize
	}
	if err != nil || len(book.GetSheetList()) == 0 {
		return nil, nil, errNoWorkbook
	}
	defer book.Close()
	sheets := book.GetSheetList()
	name, err := chooseSheet(book, o.Sheet)
	if err != nil {
		return nil, nil, err
	}
	if o.Sheet == "" && len(sheets) > 1 {
		notes = []string{fmt.Sprintf("Read the sheet %s; --sheet chooses among %s.", quote(name), quoteAll(sheets))}
	}
	table, err = writeSheet(ctx, book, name)
	return table, notes, err
}

// chooseSheet finds the sheet asked for, or else the first visible one that holds a table.
func chooseSheet(book *excelize.File, ref string) (string, error) {
	sheets := book.GetSheetList()
	if ref != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return foldName(name) == foldName(ref) }); i >= 0 {
			return sheets[i], nil
		}
		if n, err := strconv.Atoi(ref); err == nil && n >= 1 && n <= len(sheets) {
			return sheets[n-1], nil
		}
		return "", fmt.Errorf("there is no sheet %s; the sheets are %s", quote(ref), quoteAll(sheets))
	}
	const plenty = 5 // rows with a number; a cover sheet has fewer
	best, most := sheets[0], 0
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible || most >= plenty || len(sheets) == 1 {
			continue
		}
		numbered := 0
		// A chart has no rows, and any other fault shows if the sheet is read.
		_ = eachRow(book, name, true, styledRows, func(cells []string) error {
			if slices.ContainsFunc(cells, func(cell string) bool { return new(reading).parse([]byte(cell)).class == numeric }) {
				numbered++
			}
			return nil
		})
		if numbered > most {
			best, most = name, numbered
		}
	}
	return best, nil
}

// eachRow visits at most that many rows of a sheet, with the cells as stored or as shown.
func eachRow(book *excelize.File, sheet string, stored bool, most int, visit func(cells []string) error) error {
	damaged := fmt.Errorf("the sheet %s is damaged or holds no cells", quote(sheet))
	rows, err := book.Rows(sheet)
	if err != nil {
		return damaged
	}
	defer rows.Close()
	for ; most > 0 && rows.Next(); most-- {
		cells, err := rows.Columns(excelize.Options{RawCellValue: stored})
		if err != nil {
			return damaged
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return damaged
	}
	return nil
}

// style is what a number format makes of a stored number.
type style int

const (
	asNumber style = iota
	asPercent
	asDate
	asClock
	asTruth
)

// styledRows is how many rows are also read as shown. Later rows follow their columns, because
// excelize gives a cell's format only by loading the whole sheet.
const styledRows = 1000

func styleOf(stored float64, shown string) style {
	v := new(reading).parse([]byte(shown))
	monthly := func(word string) bool { return (&cursor{text: []byte(word)}).name(monthNames) > 0 }
	switch {
	case shown == "TRUE" || shown == "FALSE":
		return asTruth
	case v.unit == "%":
		return asPercent
	case v.class == instant:
		return asDate
	case strings.Contains(shown, ":") && (v.class == numeric && stored < 10000 || stored < 1):
		return asClock
	case v.class == word && stored >= 10000 && (strings.ContainsAny(shown, "/:.年月") || strings.Index(shown, "-") > 0 || slices.ContainsFunc(nameWords(shown), monthly)):
		return asDate
	}
	return asNumber
}

func (s style) write(stored string, v float64, from1904 bool) string {
	switch s {
	case asTruth:
		return strconv.FormatBool(v != 0)
	case asPercent:
		percent, _, _ := scanDecimal([]byte(stored), '.', 2)
		return text.Exact(percent) + "%"
	case asClock:
		elapsed := time.Duration(v * float64(24*time.Hour)).Round(time.Millisecond)
		if elapsed >= 0 {
			return strconv.Itoa(int(elapsed.Hours())) + time.Time{}.Add(elapsed).Format(":04:05.999")
		}
	case asDate:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		switch {
		case from1904:
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		case v < 60: // Excel counts a 29 February 1900
			v++
		}
		return (&Column{Kind: Time}).Format(float64(epoch.Unix()) + v*86400)
	}
	return stored
}

func writeSheet(ctx context.Context, book *excelize.File, sheet string) (*bytes.Buffer, error) {
	var shown [][]string
	width, size := 2, 0
	measure := func(cells []string) error {
		for _, cell := range cells {
			size += len(cell) + 1
		}
		if size > maxWorkbook {
			return errWorkbookSize
		}
		return ctx.Err()
	}
	err := eachRow(book, sheet, false, styledRows, func(cells []string) error {
		shown, width = append(shown, cells), max(width, len(cells))
		return measure(cells)
	})
	if err != nil {
		return nil, err
	}
	properties, _ := book.GetWorkbookProps() // without them, dates count from 1900
	from1904 := properties.Date1904 != nil && *properties.Date1904
	var table bytes.Buffer
	out := csv.NewWriter(&table)
	styles := make([]style, excelize.MaxColumns+1)
	row := 0
	err = eachRow(book, sheet, true, excelize.TotalRows, func(cells []string) error {
		for i, cell := range cells[:min(len(cells), len(styles))] {
			v, n, _ := scanDecimal([]byte(cell), '.', 0)
			if n == 0 || n < len(cell) {
				cells[i] = strings.ReplaceAll(strings.ReplaceAll(cell, "\r", ""), "\n", " ")
				continue
			}
			if row < len(shown) && i < len(shown[row]) {
				styles[i] = styleOf(v, shown[row][i])
			}
			cells[i] = styles[i].write(cell, v, from1904)
		}
		if row++; len(cells) > 0 && len(cells) < width {
			cells = append(cells, make([]string, width-len(cells))...)
		}
		if err := measure(cells); err != nil {
			return err
		}
		return out.Write(cells)
	})
	out.Flush()
	return &table, err
}
