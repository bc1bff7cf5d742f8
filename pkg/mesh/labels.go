package mesh

import (
	"fmt"
	"slices"
)

// labelIndex finds a point or cell by the number that a file gives it.
type labelIndex struct {
	labels []int64
	first  int32
	// dense holds position+1 by label, unless the labels are so far apart that sparse does.
	dense  []int32
	sparse map[int64]int32
}

// newLabelIndex maps labels[i] to first+i.
func newLabelIndex(what string, labels []int64, first int) (*labelIndex, error) {
	x := &labelIndex{labels: labels, first: int32(first)}
	if len(labels) > 0 && slices.Min(labels) >= 0 && slices.Max(labels) < 8*int64(len(labels)) {
		x.dense = make([]int32, slices.Max(labels)+1)
	} else {
		x.sparse = make(map[int64]int32, len(labels))
	}
	for i, label := range labels {
		if _, repeated := x.find(label); repeated {
			return nil, fmt.Errorf("%s %d is defined twice", what, label)
		}
		if x.dense != nil {
			x.dense[label] = int32(i + 1)
		} else {
			x.sparse[label] = int32(i + 1)
		}
	}
	return x, nil
}

func (x *labelIndex) find(label int64) (int32, bool) {
	var position int32
	if uint64(label) < uint64(len(x.dense)) {
		position = x.dense[label]
	} else {
		position = x.sparse[label]
	}
	return x.first + position - 1, position > 0
}

// appendRange appends the indices of the labels first, first+step, ... last that exist.
func (x *labelIndex) appendRange(indices []int32, first, last, step int64) []int32 {
	if steps := (last - first) / step; steps < int64(len(x.labels)) {
		for k := range steps + 1 {
			if i, ok := x.find(first + k*step); ok {
				indices = append(indices, i)
			}
		}
		return indices
	}
	for i, label := range x.labels {
		if first <= label && label <= last && (label-first)%step == 0 {
			indices = append(indices, x.first+int32(i))
		}
	}
	return indices
}

func errMissingNode(element, node int64) error {
	return fmt.Errorf("element %d names node %d, which is not defined", element, node)
}
