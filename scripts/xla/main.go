// Command xla downloads XLA's plugin for the CPU, and for the GPU if there is one, into the user's
// library folder. Nothing else in the project downloads a plugin.
package main

import (
	"fmt"
	"os"

	"github.com/gomlx/go-xla/installer"
)

func main() {
	if err := installer.AutoInstall("", true, installer.Normal); err != nil {
		fmt.Fprintln(os.Stderr, "installing XLA:", err)
		os.Exit(1)
	}
}
