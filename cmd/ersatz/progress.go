package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress returns a callback that draws a bar with the time left on standard error, once the work
// has taken a second. Each stage of the work gets a bar of its own.
func progress(label string) func(done, total int) {
	var bar *progressbar.ProgressBar
	start := time.Now()
	return func(done, total int) {
		if bar == nil {
			bar = progressbar.NewOptions(total, progressbar.OptionSetDescription(label),
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(200*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
		if time.Since(start) > time.Second {
			_ = bar.Set(done) // A bar that cannot be drawn must not stop the work.
		}
		if done == total {
			bar = nil
		}
	}
}
