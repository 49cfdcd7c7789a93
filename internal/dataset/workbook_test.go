package dataset

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// workbook has a cover sheet, then a table whose cells show less than they hold.
func workbook(t *testing.T, rows int, from1904 bool) string {
	book := excelize.NewFile()
	defer book.Close()
	want(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}), nil)
	want(t, book.SetCellValue("Sheet1", "A1", "Quarterly report"), nil)
	_, _ = book.NewSheet("Data")
	want(t, book.SetCellValue("Data", "B1", "Sales"), nil)
	want(t, book.SetSheetRow("Data", "B3", &[]string{"day", "share", "price", "lap", "shop"}), nil)
	for i := range rows {
		row := []any{time.Date(2024, 1, 2+i, 0, 0, 0, 0, time.UTC), 0.07, 1.234, 0.0625, "a,\nb"}
		want(t, book.SetSheetRow("Data", "B"+strconv.Itoa(4+i), &row), nil)
	}
	for column, format := range map[string]string{"B": "d-mmm", "C": "0%", "D": "#,##0.0", "E": "h:mm"} {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		want(t, book.SetCellStyle("Data", column+"4", column+strconv.Itoa(3+rows), style), nil)
	}
	packed, err := book.WriteToBuffer()
	want(t, err, nil)
	return packed.String()
}

func TestWorkbookGivesStoredValuesWithTheirMeaning(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		table := mustRead(t, workbook(t, 2, from1904), Options{})
		want(t, describe(table), "day=2024-01-02 2024-01-03; share[%]=7 7; price=1.234 1.234; lap[s]=5400 5400; shop")
		want(t, table.Line(1), 5)
		want(t, table.Notes()[0], `Read the sheet "Data"; --sheet chooses among "Sheet1", "Data".`)
	}
	table := mustOpen(t, writeFile(t, workbook(t, styledRows+1, false)))
	want(t, strings.Join(records(t, table)[styledRows], "|"), "2026-09-28|7%|1.234|1:30:00|a, b")
}

func TestSheetIsChosenByNameOrNumber(t *testing.T) {
	content := workbook(t, 1, false)
	for _, sheet := range []string{"data", "2"} {
		want(t, mustRead(t, content, Options{Sheet: sheet}).Rows(), 1)
	}
	wantError(t, problem(t, content, Options{Sheet: "Costs"}), `no sheet "Costs"`, `"Sheet1", "Data"`)
	wantError(t, problem(t, content[:len(content)/2], Options{}), "damaged workbook")
}
