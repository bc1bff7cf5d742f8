// Package notebook is what the cells of a GoNB notebook call: it shows figures, tables and prose,
// keeps expensive results between cells, and records what a report needs to be repeated.
//
// In any other program it prints text and keeps nothing. docs/notebooks.md is the manual.
package notebook

import (
	"fmt"
	"os"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// headless is true when scripts/run executes the notebook, so that nobody is watching.
var headless = os.Getenv("ERSATZ_HEADLESS") != ""

// Check ends the cell with one line if err is not nil. The cell counts as failed.
func Check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "; "))
		os.Exit(1)
	}
}

// Must returns value, or ends the cell as Check does.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Must2 is Must for a function with two results, such as a split.
func Must2[A, B any](a A, b B, err error) (A, B) {
	Check(err)
	return a, b
}

// display sends an output to the notebook, in place of the one with the same id if that is not empty.
func display(id string, kind protocol.MIMEType, content string) {
	send(&protocol.DisplayData{DisplayID: id, Data: map[protocol.MIMEType]any{kind: content}})
}

// send waits for the kernel, which drops what it has not read when the cell ends.
func send(data *protocol.DisplayData) {
	gonbui.SendData(data)
	gonbui.Sync()
}
