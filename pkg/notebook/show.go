package notebook

import (
	"bytes"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"html"
	"image"
	"image/png"
	"reflect"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
)

// Show displays each value in turn: a figure.Figure or image.Image as a picture; a *dataset.Table,
// dataset.Runs or Tabular as a table; an error as Check does; anything else as fmt prints it.
func Show(values ...any) {
	for _, value := range values {
		switch out := Must(render(value)); {
		case !gonbui.IsNotebook:
			fmt.Println(out.text)
		case out.png != nil:
			send(&protocol.DisplayData{
				Data:     map[protocol.MIMEType]any{protocol.MIMEImagePNG: out.png},
				Metadata: map[string]any{"image/png": map[string]any{"width": out.width()}},
			})
		case out.html != "":
			display("", protocol.MIMETextHTML, out.html)
		default:
			display("", protocol.MIMETextPlain, out.text)
		}
	}
}

// output is a value made visible. It always has text, and at most one of the others.
type output struct {
	text, html string
	png        []byte
	scale      float64 // The size on the page of a pixel of png.
}

// figureScale brings a figure's text to the size of the page's, and keeps it sharp on a fine screen.
const figureScale = 0.75

func init() { gob.Register(map[string]any{}) } // GoNB sends a picture's width in one.

func (out output) width() int {
	size, _ := png.DecodeConfig(bytes.NewReader(out.png)) // It has just been encoded.
	return int(out.scale * float64(size.Width))
}

func render(value any) (output, error) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
		return output{}, fmt.Errorf("there is nothing to show: the %T is nil", value)
	}
	var picture bytes.Buffer
	var table grid
	switch value := value.(type) {
	case error:
		return output{}, value
	case figure.Figure:
		err := figure.Encode(&picture, value, "png")
		return output{text: "[figure]", png: picture.Bytes(), scale: figureScale}, err
	case image.Image:
		err := png.Encode(&picture, value)
		return output{text: "[image]", png: picture.Bytes(), scale: 1}, err
	case *dataset.Table:
		table = tableGrid(value)
	case dataset.Runs:
		table = runsGrid(value)
	case *dataset.Runs:
		table = runsGrid(*value)
	case Tabular:
		table = tabularGrid(value)
	default:
		return output{text: fmt.Sprint(value)}, nil
	}
	return output{text: table.text(), html: table.html()}, nil
}

// inline returns the output as a piece of a page.
func (out output) inline() string {
	switch {
	case out.png != nil:
		return fmt.Sprintf(`<img width="%d" style="max-width:100%%" alt="figure" src="data:image/png;base64,%s">`,
			out.width(), base64.StdEncoding.EncodeToString(out.png))
	case out.html != "":
		return out.html
	}
	return `<pre>` + html.EscapeString(out.text) + `</pre>`
}

// Say shows prose with computed values in it. The format is fmt's, and is Markdown with $maths$;
// the values stay plain text.
func Say(format string, values ...any) {
	if !gonbui.IsNotebook {
		fmt.Println(fmt.Sprintf(format, values...))
		return
	}
	display("", protocol.MIMETextMarkdown, markdownf(format, values))
}

func markdownf(format string, values []any) string {
	escaped := make([]any, len(values))
	for i, value := range values {
		switch value.(type) {
		case int, float64: // These need no escapes, and may stand in a formula or give a width.
			escaped[i] = value
		default:
			escaped[i] = plainText{value}
		}
	}
	return fmt.Sprintf(format, escaped...)
}

// plainText formats its value so that Markdown, HTML and MathJax all leave it alone.
type plainText struct{ value any }

func (p plainText) Format(state fmt.State, verb rune) {
	text := fmt.Sprintf(fmt.FormatString(state, verb), p.value)
	if v := reflect.ValueOf(p.value); numberLike.FindString(text) == text && (v.CanInt() || v.CanUint() || v.CanFloat()) {
		fmt.Fprint(state, text)
		return
	}
	for _, r := range text {
		switch {
		case r == '$' || r == '\\': // MathJax reads the finished page, but not across elements.
			fmt.Fprintf(state, "<span>&#%d;</span>", r)
		case strings.ContainsRune("\n\r\t`*_{}[]()<>#+-=.:@!|~&\"'", r):
			fmt.Fprintf(state, "&#%d;", r)
		default:
			fmt.Fprintf(state, "%c", r)
		}
	}
}
