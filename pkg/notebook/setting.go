package notebook

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Value is a type that a setting can have.
type Value interface {
	bool | int | int64 | uint64 | float64 | string | []int | []float64 | []string
}

// Setting returns the value given by `scripts/run --set name=value`, or else the default.
// A list is given with commas. The name must be a literal, for scripts/run to find it.
// Provenance lists every setting, so seeds should be settings.
func Setting[T Value](name string, value T) T {
	value = override(name, value)
	note(fact{Setting: name, Value: fmt.Sprint(value)})
	return value
}

// PathSetting is Setting for a file, folder or glob. The default is relative to the notebook,
// and a path given to scripts/run is relative to where that was called.
func PathSetting(name, path string) string {
	path = override(name, path)
	note(fact{Setting: name, Value: portable(path)})
	return path
}

func override[T Value](name string, value T) T {
	if text, given := os.LookupEnv("ERSATZ_SET_" + name); given && parse(text, &value) != nil {
		Check(fmt.Errorf("the setting %s is %q, which is not of type %T", name, text, value))
	}
	return value
}

func parse(text string, target any) (err error) {
	switch target := target.(type) {
	case *string:
		*target = text
	case *bool:
		*target, err = strconv.ParseBool(text)
	case *int:
		*target, err = strconv.Atoi(text)
	case *int64:
		*target, err = strconv.ParseInt(text, 10, 64)
	case *uint64:
		*target, err = strconv.ParseUint(text, 10, 64)
	case *float64:
		*target, err = strconv.ParseFloat(text, 64)
	case *[]int:
		*target, err = parseList[int](text)
	case *[]float64:
		*target, err = parseList[float64](text)
	case *[]string:
		*target, err = parseList[string](text)
	}
	return err
}

func parseList[T any](text string) ([]T, error) {
	if text == "" {
		return nil, nil
	}
	items := strings.Split(text, ",")
	list := make([]T, len(items))
	for i, item := range items {
		if err := parse(strings.TrimSpace(item), &list[i]); err != nil {
			return nil, err
		}
	}
	return list, nil
}
