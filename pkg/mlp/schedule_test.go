package mlp_test

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/shareddata"
	"github.com/ersatz-lab/ersatz/pkg/mlp"
)

// plate returns the reference runs by the authors' split, standardised with the training rows.
func plate(tb testing.TB) map[string]dataset.Runs {
	inputs := must(dataset.Read(shareddata.Path(tb, "pmse-paper/input_2d.csv")))
	outputs := must(dataset.Read(shareddata.Path(tb, "indent-reference/s22_element_nodal.npy")))
	all := dataset.Runs{Inputs: dataset.New(inputs.Rows, 3), Outputs: outputs}
	for i := range inputs.Rows {
		copy(all.Inputs.Row(i), inputs.Row(i))
	}
	rows := map[string][]int{}
	for _, line := range strings.Fields(string(must(os.ReadFile(shareddata.Path(tb, "indent-reference/split.csv")))))[1:] {
		fields := strings.Split(line, ",")
		rows[fields[0]] = append(rows[fields[0]], must(strconv.Atoi(fields[2])))
	}
	train := all.Take(rows["train"])
	all = dataset.Runs{Inputs: dataset.Standardiser(train.Inputs).Apply(all.Inputs), Outputs: dataset.Standardiser(train.Outputs).Apply(outputs)}
	sets := map[string]dataset.Runs{}
	for name, chosen := range rows {
		sets[name] = all.Take(chosen)
	}
	return sets
}

func TestScheduleMatchesTheNumPyRanges(t *testing.T) {
	sets := plate(t)
	training := must(mlp.Schedule{}.Train(sets["train"], sets["valid"]))
	ranges := [][2]float64{{0.84, 0.87}, {0.54, 0.58}, {0.27, 0.30}, {0.14, 0.16}, {0.084, 0.096}, {0.059, 0.066}}
	if len(training.Snapshots) != len(ranges) {
		t.Fatalf("%d snapshots, want %d", len(training.Snapshots), len(ranges))
	}
	for i, snapshot := range training.Snapshots {
		got := mse(snapshot.Network, sets["test"])
		t.Logf("epoch %d: test MSE %.4f", snapshot.Epoch, got)
		if snapshot.Epoch != 40*(i+1) || !(got > 0.85*ranges[i][0] && got < 1.15*ranges[i][1]) {
			t.Errorf("epoch %d: test MSE %.4f is not within 15%% of %v", snapshot.Epoch, got, ranges[i])
		}
	}
}

func TestSnapshotsPredictAsTheTrainingGraphValidates(t *testing.T) {
	train, validation := wave(50, 3, 1), wave(20, 3, 2)
	epochs := 0
	schedule := mlp.Schedule{Hidden: 9, Rate: 0.01, Snapshots: []int{2, 30}, Progress: func(done, _ int) { epochs = done }}
	training := must(schedule.Train(train, validation))
	if epochs != 30 || !(training.Loss[29] < training.Loss[0]/2) {
		t.Errorf("after %d epochs the loss went from %g to %g", epochs, training.Loss[0], training.Loss[29])
	}
	for _, snapshot := range training.Snapshots {
		if got, want := mse(snapshot.Network, validation), training.ValidationLoss[snapshot.Epoch-1]; !(math.Abs(got/want-1) < 1e-5) {
			t.Errorf("epoch %d: the snapshot's MSE is %g, the validation loss %g", snapshot.Epoch, got, want)
		}
	}
	if alone := must(schedule.Train(train, dataset.Runs{})); !slices.Equal(alone.Snapshots[1].Weights, training.Snapshots[1].Weights) {
		t.Error("the validation runs changed the weights")
	}
}

func TestScheduleRefusesNonsense(t *testing.T) {
	for _, schedule := range []mlp.Schedule{{Snapshots: []int{3, 2}}, {Snapshots: []int{}}, {Rate: -1}, {Hidden: -1}} {
		if _, err := schedule.Train(wave(9, 1, 1), dataset.Runs{}); err == nil {
			t.Errorf("%+v was accepted", schedule)
		}
	}
	if _, err := (mlp.Schedule{}).Train(wave(9, 1, 1), wave(9, 2, 1)); err == nil {
		t.Error("validation runs with other columns were accepted")
	}
}

func BenchmarkSchedule(b *testing.B) {
	sets := plate(b)
	for b.Loop() {
		must(mlp.Schedule{}.Train(sets["train"], sets["valid"]))
	}
}
