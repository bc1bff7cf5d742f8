package filespec

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func ExampleSplit() {
	path, options := Split("runs.xlsx::sheet=Trial 2::columns=a,b")
	fmt.Println(path, options[0].Value, options[1])
	// Output: runs.xlsx Trial 2 ::columns=a,b
}

func TestAnExistingFileHasNoOptions(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a::b.csv")
	if err := os.WriteFile(name, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if path, options := Split(name); path != name || options != nil {
		t.Errorf("got %q and %v", path, options)
	}
}
