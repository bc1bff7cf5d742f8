//go:build cgo

package backend

import (
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/compute/xla"

	"github.com/ersatz-lab/ersatz/internal/nvidia"
)

// xlaBackends lists the installed plugins. go-xla leaves out CUDA's where there is no GPU.
// Finding them walks the library folders, so it is done once.
var xlaBackends = sync.OnceValue(func() []string {
	var names []string
	for _, plugin := range xla.GetAvailablePlugins() {
		device, _, _ := strings.Cut(plugin, "_v")
		names = append(names, "xla:"+device)
	}
	return slices.Compact(names)
})

// hasGPU spares most machines the search for plugins, which takes longer than many a command.
func hasGPU() bool { return nvidia.Suspected() && slices.Contains(xlaBackends(), xlaGPU) }
