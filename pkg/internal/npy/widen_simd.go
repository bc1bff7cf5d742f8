//go:build goexperiment.simd && amd64

package npy

import "simd/archsimd"

func init() {
	if archsimd.X86.AVX2() {
		widen = widenAVX2
	}
}

func widenAVX2(values []float64, stored []float32) {
	for ; len(values) >= 8 && len(stored) >= 8; values, stored = values[8:], stored[8:] {
		low, high := archsimd.LoadFloat32x4(stored[:4]), archsimd.LoadFloat32x4(stored[4:8])
		low.ConvertToFloat64().Store(values[:4])
		high.ConvertToFloat64().Store(values[4:8])
	}
	archsimd.ClearAVXUpperBits()
	assign(values, stored)
}
