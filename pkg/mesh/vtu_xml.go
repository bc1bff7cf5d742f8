package mesh

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// vtuFile is the structure of a .vtu file, its arrays not yet decoded.
type vtuFile struct {
	data               string
	header             attributes
	pieces             []vtuPiece
	fieldData          []*vtuArray
	appended, encoding string
}

type vtuPiece struct {
	attributes
	// arrays has the arrays by the element that holds them.
	arrays map[string][]*vtuArray
}

type vtuArray struct {
	attributes
	// start and end enclose the array's text in the file.
	start, end int
}

type attributes map[string]string

func (a attributes) count(name, fallback string) (int, error) {
	text := strings.TrimSpace(a[name])
	if text == "" {
		text = fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > maxCount {
		return 0, fmt.Errorf("%s is %.40q; expected a count from 0 to %d", name, text, maxCount)
	}
	return n, nil
}

// scan walks the XML. The text of an array is noted and passed over, for the decoder would copy it byte by byte.
func (f *vtuFile) scan() error {
	source := strings.NewReader(f.data)
	position := func() int { return len(f.data) - source.Len() }
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	open := []string{""}
	var array *vtuArray
	for {
		if start := position(); open[len(open)-1] == "DataArray" && f.data[start-1] == '>' && f.data[start-2] != '/' {
			length := strings.IndexByte(f.data[start:], '<')
			if length < 0 {
				return fmt.Errorf("the file ends inside the array %.40q; expected </DataArray>", array.attributes["Name"])
			}
			if array.end == 0 && skipSpace(f.data, start) < start+length {
				array.start, array.end = start, start+length
			}
			_, _ = source.Seek(int64(length), io.SeekCurrent)
		}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = errors.New(syntax.Msg)
			}
			return (&cursor{data: f.data}).errorAt(position(), "%.100v; expected well-formed XML", err)
		}
		switch element := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			attrs := attributes{}
			for _, a := range element.Attr {
				attrs[a.Name.Local] = a.Value
			}
			switch element.Name.Local {
			case "VTKFile":
				f.header = attrs
			case "Piece":
				f.pieces = append(f.pieces, vtuPiece{attrs, map[string][]*vtuArray{}})
			case "DataArray":
				array = &vtuArray{attributes: attrs}
				f.addArray(open[len(open)-1], array)
			case "AppendedData":
				_, f.appended, _ = strings.Cut(f.data[position():], "_")
				f.encoding = attrs["encoding"]
				return nil
			}
			open = append(open, element.Name.Local)
		}
	}
}

func (f *vtuFile) addArray(parent string, a *vtuArray) {
	if _, numeric := vtkType(a.attributes["type"]); !numeric && strings.HasSuffix(parent, "Data") {
		return
	}
	if parent == "FieldData" {
		f.fieldData = append(f.fieldData, a)
	} else if f.pieces != nil {
		arrays := f.pieces[len(f.pieces)-1].arrays
		arrays[parent] = append(arrays[parent], a)
	}
}
