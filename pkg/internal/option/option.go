// Package option reads a last parameter that callers may leave out.
package option

import "fmt"

// Only returns the one value that a variadic parameter may have, or the zero value.
func Only[T any](values []T) (value T, err error) {
	if len(values) > 1 {
		return value, fmt.Errorf("expected at most one %T, got %d", value, len(values))
	}
	if len(values) == 1 {
		value = values[0]
	}
	return value, nil
}
