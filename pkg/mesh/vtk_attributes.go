package mesh

import (
	"net/url"
	"strings"
)

var attributeWidths = map[string]int{"VECTORS": 3, "NORMALS": 3, "TENSORS": 9, "TENSORS6": 6, "GLOBAL_IDS": 1, "PEDIGREE_IDS": 1, "EDGE_FLAGS": 1}

func (f *legacyVTK) attribute(keyword string, words []string) bool {
	colour := "float"
	if f.binary {
		colour = "unsigned_char"
	}
	switch keyword {
	case "POINT_DATA":
		f.location, f.tuples = OnPoints, f.count(words[0])
	case "CELL_DATA":
		f.location, f.tuples = OnCells, f.count(words[0])
	case "SCALARS":
		components := 1
		if words[2] != "" {
			components = f.count(words[2])
		}
		if f.peek("LOOKUP_TABLE") {
			f.line()
		}
		f.array(words[0], components, f.tuples, words[1])
	case "TEXTURE_COORDINATES":
		f.array(words[0], f.count(words[1]), f.tuples, words[2])
	case "COLOR_SCALARS":
		readNumbers[float64](&f.cursor, f.count(words[1])*f.tuples, f.numberType(colour))
	case "LOOKUP_TABLE":
		readNumbers[float64](&f.cursor, 4*f.count(words[1]), f.numberType(colour))
	case "FIELD":
		for range f.count(words[1]) {
			if words := f.words(); words == nil {
				f.failf("the file ends; expected another array of the FIELD")
				break
			} else if words[0] != "NULL_ARRAY" {
				f.array(words[0], f.count(words[1]), f.count(words[2]), words[3])
			}
		}
	default:
		if attributeWidths[keyword] == 0 {
			return false
		}
		f.array(words[0], attributeWidths[keyword], f.tuples, words[1])
	}
	return true
}

// array reads an array, and keeps it if it has numbers for each point or cell.
func (f *legacyVTK) array(name string, components, tuples int, typeName string) {
	switch n := components * tuples; strings.ToLower(typeName) {
	case "string", "utf8_string":
		for i := 0; i < n && f.err == nil; i++ {
			f.skipString()
		}
	case "bit":
		if f.binary {
			f.bytes((n + 7) / 8)
		} else {
			readNumbers[int32](&f.cursor, n, int32Type)
		}
	default:
		values := readNumbers[float64](&f.cursor, n, f.numberType(typeName))
		if plain, err := url.PathUnescape(name); err == nil {
			name = plain
		}
		if tuples == f.tuples && n > 0 {
			f.mesh.Fields = append(f.mesh.Fields, Field{strings.Clone(name), f.location, components, values})
		}
	}
}

// skipString passes a line or, in a binary file, a string behind its length, whose first two bits give the length's own size.
func (f *legacyVTK) skipString() {
	if f.left() == 0 {
		f.failf("the file ends; expected a string")
		return
	}
	if !f.binary {
		f.restOfLine()
		return
	}
	length := 0
	for i, b := range f.bytes(8 >> (f.data[f.at] >> 6)) {
		if i == 0 {
			b &= 0x3F
		}
		length = length<<8 | int(b)
	}
	f.bytes(length)
}
