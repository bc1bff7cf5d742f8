package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ersatz-lab/ersatz/internal/nvidia"
)

// needsCgo reports whether the cell may use XLA or C. Without them, linking takes far less time.
func needsCgo() bool {
	if cell, err := parseCell(filepath.Join(kernelFolder, "main.go")); err == nil {
		if cell.imports("C") || cell.imports(library+"backend") && cell.mentions("Available", "Open") {
			return true
		}
	}
	if name := os.Getenv("GOMLX_BACKEND"); name != "" {
		return !strings.HasPrefix(name, "go")
	}
	// Unasked, package backend takes XLA only for a GPU.
	return nvidia.Suspected()
}
