package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
)

func ExampleReadRuns() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "runs.csv")
	_ = os.WriteFile(path, []byte("Cable trials\n\nspan;wind;sag\n100;2,5;0,8\n200;7,5;#N/A\n300;5;7,4\n"), 0o600)

	runs, err := dataset.ReadRuns(path+"::columns=span,wind", path+"::columns=sag")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(runs.Inputs.Names, runs.Inputs.Data, runs.Outputs.Data)
	fmt.Println(runs.SetAside[0].Row, runs.SetAside[0].Reason)
	// Output:
	// [span wind] [100 2.5 300 5] [0.8 7.4]
	// 1 output column "sag" is NaN
}
