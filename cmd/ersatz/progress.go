package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress returns a callback that draws a bar with the time left on standard error.
func progress(label string) func(done, total int) {
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		if bar == nil {
			bar = progressbar.NewOptions(total, progressbar.OptionSetDescription(label),
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(200*time.Millisecond),
				progressbar.OptionClearOnFinish())
		}
		bar.ChangeMax(total)
		_ = bar.Set(done) // A bar that cannot be drawn must not stop the work.
	}
}
