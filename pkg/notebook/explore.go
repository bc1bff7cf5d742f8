package notebook

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/comms"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// Slider is a number that the reader can change.
type Slider struct {
	Name     string
	Min, Max float64
	// Start is where it stands at first, and in a report. It is moved into the range.
	Start float64
	// Step is the distance between positions. 0 means any.
	Step float64
}

// View returns what to show, as for Show, with the sliders at these values. An error is shown in
// its place while the sliders are live.
type View func(at []float64) any

// Explore shows the views side by side and redraws them as the sliders move, until the reader
// presses Done or interrupts. Each view runs on its own goroutine and skips the moves that it was
// too slow for, so a solver does not hold up a surrogate. With no browser it draws them once.
func Explore(sliders []Slider, views ...View) {
	sliders = slices.Clone(sliders)
	at := make([]float64, len(sliders))
	for i, s := range sliders {
		if !(s.Min < s.Max && s.Step >= 0) {
			Check(fmt.Errorf("the slider %q needs Min below Max, and a Step that is not negative", s.Name))
		}
		at[i] = min(max(s.Start, s.Min), s.Max)
		sliders[i].Start = at[i]
	}
	if !gonbui.IsNotebook {
		for _, view := range views {
			Show(view(at))
		}
		return
	}
	controls := gonbui.UniqueId()
	row := panels{id: gonbui.UniqueId(), pages: make([]string, len(views))}
	display(controls, protocol.MIMETextHTML, positions(sliders, at))
	for i, view := range views {
		row.draw(i, Must(render(view(slices.Clone(at)))))
	}
	if !headless {
		at = follow(controls, sliders, at, views, &row)
		display(controls, protocol.MIMETextHTML, positions(sliders, at))
	}
}

func positions(sliders []Slider, at []float64) string {
	values := make([]string, len(sliders))
	for i, s := range sliders {
		values[i] = html.EscapeString(s.Name) + " = " + formatFloat(at[i])
	}
	return `<p class="mathjax_ignore">` + strings.Join(values, ", ") + ` <small>(run this cell in JupyterLab for sliders)</small></p>`
}

// panels is the row of views.
type panels struct {
	id    string
	lock  sync.Mutex
	pages []string
}

func (p *panels) draw(i int, out output) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.pages[i] = `<div style="flex:0 1 auto;min-width:0">` + out.inline() + `</div>`
	display(p.id, protocol.MIMETextHTML, `<div class="ersatz-views" style="display:flex;gap:1em">`+strings.Join(p.pages, "")+`</div>`)
}

// redraw follows the moves with one view.
func (p *panels) redraw(i int, view View, moves <-chan []float64) {
	for at := range moves {
		out, err := render(view(at))
		if err != nil {
			out = output{text: "error: " + err.Error()}
		}
		p.draw(i, out)
	}
}

//go:embed explore.html
var controlsPage string

// move is what the page sends. Moves can arrive out of order.
type move struct {
	Sequence int
	At       []float64
	Done     bool
}

// browserPatience is how long to wait for a page to answer before taking it that there is none.
const browserPatience = 10 * time.Second

// follow shows the controls and serves their moves. It returns where the sliders were left.
func follow(id string, sliders []Slider, at []float64, views []View, row *panels) []float64 {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	messages := make(chan string)
	comms.Subscribe(id, func(_, message string) { messages <- message })
	var page strings.Builder
	Check(template.Must(template.New("").Parse(controlsPage)).Execute(&page, map[string]any{"ID": id, "Sliders": sliders}))
	display(id, protocol.MIMETextHTML, page.String())

	var drawing sync.WaitGroup
	queues := make([]chan []float64, len(views))
	for i, view := range views {
		queues[i] = make(chan []float64, 1)
		drawing.Go(func() { row.redraw(i, view, queues[i]) })
	}
	patience := time.After(browserPatience)
	for latest := (move{}); !latest.Done; {
		select {
		case <-interrupted.Done():
			display(id, protocol.MIMETextHTML, positions(sliders, at))
			os.Exit(1)
		case <-patience:
			latest.Done = true
		case message := <-messages:
			patience = nil
			var next move
			if json.Unmarshal([]byte(message), &next) != nil || next.Sequence < latest.Sequence || len(next.At) != len(at) {
				continue
			}
			if latest = next; !slices.Equal(next.At, at) {
				at = next.At
				offer(queues, at)
			}
		}
	}
	stop()
	for _, queue := range queues {
		close(queue)
	}
	drawing.Wait()
	return at
}

// offer puts a position in each queue, in place of any that is still waiting.
func offer(queues []chan []float64, at []float64) {
	for _, queue := range queues {
		select {
		case <-queue:
		default:
		}
		queue <- slices.Clone(at)
	}
}
