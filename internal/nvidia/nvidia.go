// Package nvidia tells whether XLA is worth looking for, without linking it.
package nvidia

import (
	"os/exec"
	"path/filepath"
	"sync"
)

var suspected = sync.OnceValue(func() bool {
	devices, _ := filepath.Glob("/dev/nvidia*")
	_, err := exec.LookPath("nvidia-smi")
	return devices != nil || err == nil
})

// Suspected is false where go-xla would find no GPU.
func Suspected() bool { return suspected() }
