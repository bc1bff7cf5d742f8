package codec

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

func encoded[T any](value T) ([]byte, error) {
	var data bytes.Buffer
	err := NewEncoder(&data, nil).Encode(reflect.ValueOf(&value).Elem())
	return data.Bytes(), err
}

func roundTrip[T any](t *testing.T, value T) (back T) {
	t.Helper()
	data, err := encoded(value)
	if err == nil {
		err = Decode(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

type node struct {
	next  *node
	value float64
}

// timed inherits MarshalBinary, which knows nothing of loss.
type timed struct {
	time.Time
	loss float64
}

type padded struct {
	flag  bool
	value float64
}

type everything struct {
	hidden       string
	Empty, Nil   []float64
	points       [][3]float32
	padded       []padded
	byName       map[string][]int
	byPair       map[[2]int]*node
	when, never  time.Time
	timed        timed
	loose        any
	lock         *sync.Mutex
	noFunction   func()
	complexValue complex128
}

func TestValuesSurvive(t *testing.T) {
	when := time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC)
	value := everything{
		hidden: "\xff", Empty: []float64{}, points: [][3]float32{{1, 2, 3}}, padded: []padded{{true, 1}},
		byName: map[string][]int{"a": {1}, "b": nil, "c": {}}, byPair: map[[2]int]*node{{1, 2}: {value: 3}, {2, 1}: nil},
		when: when, never: time.Time{}, timed: timed{when, 0.5}, loose: map[string]any{"x": []any{1, "y", nil}}, lock: &sync.Mutex{}, complexValue: 1i,
	}
	if back := roundTrip(t, value); !reflect.DeepEqual(back, value) {
		t.Errorf("got %+v, want %+v", back, value)
	}
	first, _ := encoded(value)
	for range 20 {
		if again, _ := encoded(value); !bytes.Equal(again, first) {
			t.Fatal("equal values gave different bytes")
		}
	}
	for n := range first {
		if Decode(first[:n], new(everything)) == nil {
			t.Fatalf("%d of %d bytes decoded", n, len(first))
		}
	}
}

func TestSharingAndSpecialFloatsSurvive(t *testing.T) {
	ring := &node{value: math.NaN()}
	ring.next = &node{ring, math.Copysign(0, -1)}
	back := roundTrip(t, []*node{ring, ring})
	if back[0] != back[1] || back[0].next.next != back[0] || !math.IsNaN(back[0].value) || !math.Signbit(back[0].next.value) {
		t.Errorf("got %v, %v", back[0], back[0].next)
	}
}

func TestWhatCannotSurviveIsRefused(t *testing.T) {
	endless := []any{nil}
	endless[0] = endless
	for want, value := range map[string]everything{
		"a function (field noFunction)":              {noFunction: func() {}},
		"a codec.node in an interface (field loose)": {loose: node{}},
		"contains itself":                            {loose: endless},
	} {
		if _, err := encoded(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := encoded(make(chan int)); err == nil {
		t.Error("a channel was stored")
	}
}
