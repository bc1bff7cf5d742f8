package notebook

import (
	"fmt"
	"html"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Progress returns a callback that draws a bar with the time left, for an option named Progress.
// The bar goes when done reaches total, and is never drawn in a report.
func Progress(label string) func(done, total int) { return (&bar{label: label}).update }

type bar struct {
	label, id      string
	started, drawn time.Time
	doneAtStart    int // Work that resumes has done some already.
}

const redrawEvery = 250 * time.Millisecond

func (b *bar) update(done, total int) {
	if headless || !gonbui.IsNotebook {
		return
	}
	if page, changed := b.advance(done, total, time.Now()); changed {
		if b.id == "" {
			b.id = gonbui.UniqueId()
		}
		display(b.id, protocol.MIMETextHTML, page)
	}
}

// advance returns what to draw now, if anything.
func (b *bar) advance(done, total int, now time.Time) (page string, changed bool) {
	switch {
	case done >= total:
		visible := b.drawn != b.started
		b.started, b.drawn = time.Time{}, time.Time{}
		return "", visible
	case b.started.IsZero():
		b.started, b.drawn, b.doneAtStart = now, now, done
	}
	if now.Sub(b.drawn) < redrawEvery {
		return "", false
	}
	b.drawn = now
	page = fmt.Sprintf(`%s <progress value="%d" max="%d"></progress> %[2]d of %[3]d`, html.EscapeString(b.label), done, total)
	if done > b.doneAtStart {
		left := float64(now.Sub(b.started)) * float64(total-done) / float64(done-b.doneAtStart)
		page += fmt.Sprintf(", %v left", time.Duration(left).Round(time.Second))
	}
	return `<div class="mathjax_ignore">` + page + "</div>", true
}
