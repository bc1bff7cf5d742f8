package sheet

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"
)

func Example() {
	s, _ := New("png", 72, 36, 100)
	s.Fill(color.NRGBA{R: 200, A: 255}, Rect{Right: 36, Top: 18}.Corners())
	var file bytes.Buffer
	_ = s.Encode(&file)
	img, _ := png.Decode(&file)
	fmt.Println(img.Bounds(), img.At(10, 40), img.At(10, 10))
	// Output: (0,0)-(100,50) {200 0 0 255} {255 255 255 255}
}

func TestCompactChangesNothingThatShows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name     string
		noisy    int
		paletted bool
	}{{"few colours", 200, true}, {"rare extra colours", 400, true}, {"a photograph", 20_000, false}, {"beyond the table", 90_000, false}} {
		img := image.NewRGBA(image.Rect(0, 0, 300, 300))
		for i := range 300 * 300 {
			shade := color.RGBA{uint8(i / 9000), 7, 9, 255}
			if i < c.noisy {
				shade = color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
			}
			img.SetRGBA(i%300, i/300, shade)
		}
		out := compact(img)
		if _, paletted := out.(*image.Paletted); paletted != c.paletted {
			t.Errorf("%s: paletted is %v", c.name, paletted)
		}
		for i := range 300 * 300 {
			if (i >= c.noisy || c.noisy <= 200) && out.At(i%300, i/300) != img.At(i%300, i/300) {
				t.Fatalf("%s: pixel %d changed", c.name, i)
			}
		}
	}
}

func TestSpans(t *testing.T) {
	got := spans("σ₂₂ 10"+Superscript("-13")+"\x00漢", 10)
	want := []string{"σ", "22", " 10", "−13", "□□"}
	if len(got) != len(want) {
		t.Fatalf("got %v", got)
	}
	for i, s := range got {
		if s.text != want[i] || (s.rise < 0) != (i == 1) || (s.rise > 0) != (i == 3) {
			t.Errorf("span %d is %+v, want %q", i, s, want[i])
		}
	}
}
