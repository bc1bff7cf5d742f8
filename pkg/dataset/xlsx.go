package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxWorkbookSize bounds the unpacked size of an .xlsx file, and maxSheetCells the rectangle around a sheet's cells.
const (
	maxWorkbookSize = 1 << 30
	maxSheetCells   = 1 << 26
)

func (r Reader) loadXLSX(path string) (*sheet, error) {
	book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookSize, UnzipXMLSizeLimit: maxWorkbookSize})
	if err != nil {
		return nil, fmt.Errorf("not a readable workbook: %w", err)
	}
	defer func() { _ = book.Close() }()
	names := book.GetSheetList()
	if r.Sheet != "" {
		if !slices.Contains(names, r.Sheet) {
			return nil, fmt.Errorf("no sheet %q; the sheets are %q", r.Sheet, names)
		}
		names = []string{r.Sheet}
	}
	var tables []string
	var cells [][]string
	for _, name := range names {
		rows, err := sheetCells(book, name)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		if slices.ContainsFunc(rows, func(row []string) bool {
			return slices.ContainsFunc(row, func(cell string) bool { return classify(cell) == numberCell })
		}) {
			tables, cells = append(tables, name), rows
		}
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("found no numbers in the sheets %q", names)
	}
	if len(tables) > 1 {
		return nil, fmt.Errorf("the sheets %q all hold numbers; add ::sheet=NAME to the file name", tables)
	}
	r.Delimiter = '\t'
	s, err := r.parseRecords(r.start(tabSeparated(cells)), plainPoint)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", tables[0], err)
	}
	return s, nil
}

func sheetCells(book *excelize.File, name string) (cells [][]string, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Error(), rows.Close()) }()
	for width := 1; rows.Next(); {
		row, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		cells, width = append(cells, row), max(width, len(row))
		if len(cells) > excelize.TotalRows || len(row) > 0 && len(cells)*width > maxSheetCells {
			return nil, fmt.Errorf("it spans %d rows and %d columns; the limit is %d cells", len(cells), width, maxSheetCells)
		}
	}
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells, nil
}

// tabSeparated writes a line per row, without the empty columns on the left, so that sheets follow the rules of text files.
func tabSeparated(cells [][]string) string {
	margin, width := excelize.MaxColumns, 0
	for _, row := range cells {
		if first := slices.IndexFunc(row, func(cell string) bool { return cell != "" }); first >= 0 {
			margin, width = min(margin, first), max(width, len(row))
		}
	}
	oneLine := strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ", `"`, `""`)
	var b strings.Builder
	for _, row := range cells {
		for j := margin; j < width; j++ {
			if j > margin {
				b.WriteByte('\t')
			}
			switch {
			case j >= len(row):
			case strings.ContainsAny(row[j], "\r\n\t\""):
				b.WriteString(`"` + oneLine.Replace(row[j]) + `"`)
			default:
				b.WriteString(row[j])
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}
