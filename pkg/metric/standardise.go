package metric

import (
	"slices"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
)

// Standardiser is dataset.Standardiser for training outputs that need not fit in memory.
// It leaves out the runs that hold a NaN or an infinity.
func Standardiser(train dataset.Source) (dataset.Scaler, error) {
	e, err := Measure(train, train)
	if err != nil {
		return dataset.Scaler{}, err
	}
	var scaler dataset.Scaler
	for columns := range slices.Chunk(arith.Span(0, len(e.PMSE)), max(1, blockValues/len(e.Rows))) {
		strip, err := gather(train, e.Rows, columns)
		if err != nil {
			return dataset.Scaler{}, err
		}
		part := dataset.Standardiser(strip)
		scaler.Offset, scaler.Scale = append(scaler.Offset, part.Offset...), append(scaler.Scale, part.Scale...)
	}
	return scaler, nil
}
