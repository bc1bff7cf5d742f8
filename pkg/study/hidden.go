package study

import (
	"fmt"
	"strconv"
	"strings"
)

// Hidden counts the neurons of each hidden layer. As text it is "100" or "10x10x10".
type Hidden []int

// Widths returns a network of one hidden layer for each width.
func Widths(widths ...int) []Hidden {
	networks := make([]Hidden, len(widths))
	for i, width := range widths {
		networks[i] = Hidden{width}
	}
	return networks
}

// ParseHidden reads the text form of a network.
func ParseHidden(text string) (Hidden, error) {
	var hidden Hidden
	for layer := range strings.SplitSeq(strings.ToLower(text), "x") {
		width, err := strconv.Atoi(strings.TrimSpace(layer))
		if err != nil || width < 1 {
			return nil, fmt.Errorf("%q is not a network: give the neurons of each hidden layer, as in 100 or 10x10x10", text)
		}
		hidden = append(hidden, width)
	}
	return hidden, nil
}

func (h Hidden) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(h)), "[]"), " ", "x")
}

// Weights returns the number of weights and biases of the network.
func (h Hidden) Weights(inputs, outputs int) int {
	weights := 0
	for _, width := range h {
		weights += (inputs + 1) * width
		inputs = width
	}
	return weights + (inputs+1)*outputs
}
