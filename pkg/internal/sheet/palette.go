package sheet

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

const (
	// maxShades is the most distinct colours that compact tries to reduce.
	maxShades = 1<<16 - 1
	// maxMeanError is the mean squared change of a pixel, summed over its channels, that compact accepts.
	maxMeanError = 3
)

// shade is a distinct colour of an image.
type shade struct {
	r, g, b  int32
	pixels   int64
	distance int32 // squared, to the nearest colour of the palette
	nearest  uint8
}

// compact returns an opaque image in 256 colours, which encodes several times smaller and faster,
// or the image itself if the change would show. Flat areas keep their colour; only blended edges move.
func compact(img *image.RGBA) image.Image {
	shades, runs := countShades(img)
	if shades == nil {
		return img
	}
	palette, squaredError := choosePalette(shades)
	if squaredError > maxMeanError*int64(len(img.Pix)/4) {
		return img
	}
	out := image.NewPaletted(img.Rect, palette)
	for _, r := range runs {
		pixels, index := out.Pix[r.start:r.end], shades[r.shade].nearest
		for i := range pixels {
			pixels[i] = index
		}
	}
	return out
}

// run is a stretch of pixels with one shade.
type run struct{ start, end, shade int32 }

// countShades returns the distinct colours and where they lie, or nil if there are too many.
func countShades(img *image.RGBA) (shades []shade, runs []run) {
	known := map[uint32]int32{}
	for at, rest := int32(0), img.Pix; len(rest) >= 4; {
		pixel, start := binary.LittleEndian.Uint32(rest), at
		id, ok := known[pixel]
		if !ok {
			if len(shades) == maxShades {
				return nil, nil
			}
			id = int32(len(shades))
			known[pixel] = id
			shades = append(shades, shade{r: int32(pixel & 255), g: int32(pixel >> 8 & 255), b: int32(pixel >> 16 & 255), distance: math.MaxInt32})
		}
		for pair := uint64(pixel)<<32 | uint64(pixel); len(rest) >= 8 && binary.LittleEndian.Uint64(rest) == pair; {
			at, rest = at+2, rest[8:]
		}
		if len(rest) >= 4 && binary.LittleEndian.Uint32(rest) == pixel {
			at, rest = at+1, rest[4:]
		}
		shades[id].pixels += int64(at - start)
		runs = append(runs, run{start, at, id})
	}
	return shades, runs
}

// choosePalette keeps adding the shade that causes the most error.
func choosePalette(shades []shade) (palette color.Palette, squaredError int64) {
	for next := 0; next >= 0 && len(palette) < 256; {
		added, index := shades[next], uint8(len(palette))
		palette = append(palette, color.RGBA{uint8(added.r), uint8(added.g), uint8(added.b), 255})
		var worst int64
		next, squaredError = -1, 0
		for i := range shades {
			s := &shades[i]
			dr, dg, db := s.r-added.r, s.g-added.g, s.b-added.b
			if distance := dr*dr + dg*dg + db*db; distance < s.distance {
				s.distance, s.nearest = distance, index
			}
			cost := s.pixels * int64(s.distance)
			squaredError += cost
			if cost > worst {
				worst, next = cost, i
			}
		}
	}
	return palette, squaredError
}
