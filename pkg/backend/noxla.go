//go:build !cgo

package backend

// xlaBackends is empty because XLA needs cgo.
func xlaBackends() []string { return nil }

func hasGPU() bool { return false }
