package figure

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/sheet"
)

// Grid sets figures in rows. Its size replaces theirs.
type Grid struct {
	Title string
	// Figures go row by row. A nil leaves its place empty.
	Figures []Figure
	// Columns defaults to one row for up to three figures, and to a near square for more.
	Columns int
	Size    Size
}

func (g Grid) prepare() (*drawing, error) {
	n := len(g.Figures)
	if n == 0 || g.Columns < 0 {
		return nil, errors.New("a grid needs at least one figure and no negative number of columns")
	}
	columns := n
	if n > 3 {
		columns = int(math.Ceil(math.Sqrt(float64(n))))
	}
	columns = cmp.Or(g.Columns, columns)
	cells, widest := make([]*drawing, n), 0.0
	for i, f := range g.Figures {
		if f == nil {
			continue
		}
		var err error
		if cells[i], err = prepare(f); err != nil {
			return nil, fmt.Errorf("figure %d of the grid: %w", i+1, err)
		}
		widest = max(widest, cells[i].width)
	}

	const spacing = 3 * gap
	cellWidth := func(width float64) float64 { return max(1, (width+spacing)/float64(columns)-spacing) }
	rowHeights := func(width float64) (heights []float64, total float64) {
		heights = make([]float64, arith.CeilDiv(n, columns))
		for i, cell := range cells {
			if cell != nil {
				heights[i/columns] = max(heights[i/columns], cell.height(cellWidth(width)))
			}
		}
		for _, h := range heights {
			total += h + spacing
		}
		return heights, total
	}
	return headed(g.Title, &drawing{
		size:  g.Size,
		width: max(min(fullWidth, widest*float64(columns)), 190*float64(columns)),
		height: func(width float64) float64 {
			_, total := rowHeights(width)
			return total - spacing
		},
		paint: func(s *sheet.Sheet, r sheet.Rect) {
			heights, total := rowHeights(r.Width())
			top, width := r.Top, cellWidth(r.Width())
			for row, height := range heights {
				bottom := top - (height+spacing)*(r.Height()+spacing)/total + spacing
				for column, cell := range cells[row*columns : min(n, (row+1)*columns)] {
					if left := r.Left + float64(column)*(width+spacing); cell != nil {
						cell.paint(s, sheet.Rect{Left: left, Bottom: bottom, Right: left + width, Top: top})
					}
				}
				top = bottom - spacing
			}
		},
	}), nil
}
