package notebook

import (
	"fmt"
	"html"
	"math"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Verify tells the reader whether an exercise is solved, and lets the notebook go on either way.
// `scripts/run --solutions` requires it to fail before the folded solution and to pass after it.
func Verify(what string, solved bool) { verdict(what, solved, "") }

// VerifyNear is Verify for a number, which must be within tolerance of want. It does not give want away.
func VerifyNear(what string, got, want, tolerance float64) {
	verdict(what, math.Abs(got-want) <= tolerance, " (you have "+formatFloat(got)+")")
}

func verdict(what string, solved bool, detail string) {
	// scripts/run looks for these classes.
	class, colour, text := "ersatz-solved", "#1a7f37", "✓ Correct: "+what
	if !solved {
		class, colour, text = "ersatz-unsolved", "#b35900", "✗ Not yet: "+what+detail
	}
	if !gonbui.IsNotebook {
		fmt.Println(text)
		return
	}
	display("", protocol.MIMETextHTML, fmt.Sprintf(`<p class="%s mathjax_ignore" style="color:%s">%s</p>`, class, colour, html.EscapeString(text)))
}
