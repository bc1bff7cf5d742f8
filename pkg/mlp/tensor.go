package mlp

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

// columns lays out runs, given by their rows of a table, as signals [columns, width] in the given
// unit, with the constant row if asked. Places beyond the runs hold the unit.
func columns[T float32 | float64](on compute.Backend, table *dataset.Table, rows []int, width int, unit float64, constant bool) *tensors.Tensor {
	height := table.Cols
	if constant {
		height++
	}
	return placed(on, []int{height, width}, func(flat []T) {
		for j := range height {
			line := flat[j*width:][:width]
			for r := range line {
				line[r] = T(unit)
			}
			if j < table.Cols {
				for r, row := range rows {
					line[r] = T(table.Data[row*table.Cols+j] * unit)
				}
			}
		}
	})
}

// placed returns a tensor that fill has written. It is on the backend already: GoMLX takes long to
// find out that an argument is not, and concurrent calls would race to move it there.
func placed[T float32 | float64 | int32](on compute.Backend, dimensions []int, fill func([]T)) *tensors.Tensor {
	t, err := tensors.FromShapeForBackend(on, 0, shapes.Make(dtypes.FromGenericsType[T](), dimensions...))
	if err != nil {
		panic(err)
	}
	tensors.MustMutableFlatData(t, fill)
	t.MustMaterializeOnDevice(on, true, 0)
	return t
}

func placedCopy[T float32 | float64 | int32](on compute.Backend, values []T, dimensions ...int) *tensors.Tensor {
	return placed(on, dimensions, func(flat []T) { copy(flat, values) })
}

func values(t *tensors.Tensor) []float64 {
	return convert[float64](tensors.MustCopyFlatData[float32](t))
}

func convert[To, From float32 | float64 | int32 | int](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
