// Package job is ersatz's side of the benchmarks, as a program or a notebook cell calls the library.
package job

import (
	"slices"
	"strconv"

	"github.com/ersatz-lab/ersatz/pkg/cable"
	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/figure"
	"github.com/ersatz-lab/ersatz/pkg/indent"
	"github.com/ersatz-lab/ersatz/pkg/mesh"
	"github.com/ersatz-lab/ersatz/pkg/metric"
	"github.com/ersatz-lab/ersatz/pkg/notebook"
	"github.com/ersatz-lab/ersatz/pkg/study"
	"github.com/ersatz-lab/ersatz/pkg/surrogate"
)

// Work is what the clock times. What it returns gives the numbers to check, off the clock.
type Work func() (answer func() []float64)

// ByName has the jobs. Each loads what its arguments name, and returns the work on it.
var ByName = map[string]func(arguments ...string) Work{
	"study": seedStudy, "plate": plate, "cable": sag, "fit": fit, "predict": predict,
	"metrics": metrics, "contour": contour, "table": readTable, "mesh": readMesh,
}

func table(path string) *dataset.Table { return notebook.Must(dataset.Read(path)) }

func runs(paths []string) dataset.Runs { return notebook.Must(dataset.ReadRuns(paths[0], paths[1])) }

// seedStudy takes the training and test files, the network, the scaling and the number of seeds.
func seedStudy(a ...string) Work {
	train, test := runs(a), runs(a[2:])
	plan := study.Study{
		Networks: []study.Hidden{notebook.Must(study.ParseHidden(a[4]))}, Scalings: []study.Scaling{study.Scaling(a[5])},
		Seeds: notebook.Must(strconv.Atoi(a[6])), Recipe: study.CablePaper,
	}
	return func() func() []float64 { return notebook.Must(plan.Run(train, test))[0].Errors }
}

// plate takes the inputs and the mesh.
func plate(a ...string) Work {
	inputs, m := table(a[0]), notebook.Must(mesh.Read(a[1]))
	return func() func() []float64 {
		batch := notebook.Must(notebook.Must(indent.New(m)).Simulate(inputs, indent.Options{}))
		return func() []float64 { return batch.Outputs.Data }
	}
}

// sag takes the inputs.
func sag(a ...string) Work {
	inputs := table(a[0])
	return func() func() []float64 {
		solved := notebook.Must(cable.Simulate(inputs, cable.Options{}))
		return func() []float64 { return solved.Outputs.Data }
	}
}

// fit takes the training files, the test inputs and the recipe.
func fit(a ...string) Work {
	train := runs(a)
	return func() func() []float64 {
		model := notebook.Must(surrogate.Fit(train, surrogate.Options{Recipe: surrogate.Recipe(a[3])}))
		return func() []float64 { return notebook.Must(model.Predict(table(a[2]))).Outputs.Data }
	}
}

// predict takes the model and the inputs.
func predict(a ...string) Work {
	model, inputs := notebook.Must(surrogate.Load(a[0])), table(a[1])
	return func() func() []float64 {
		predicted := notebook.Must(model.Predict(inputs))
		return func() []float64 { return predicted.Outputs.Data }
	}
}

// metrics takes the truth and the predictions, and reads them on the clock.
func metrics(a ...string) Work {
	return func() func() []float64 {
		truth, pred := notebook.Must2(dataset.OpenPair(a[0], a[1]))
		defer truth.Close()
		defer pred.Close()
		e := notebook.Must(metric.Measure(truth, pred))
		return func() []float64 {
			return slices.Concat(e.PMSE, e.SE, e.Point.MAE, e.Point.Max, e.Point.Bias, e.Point.Mean, e.Point.Variance)
		}
	}
}

// contour takes the mesh, the values and the picture to write.
func contour(a ...string) Work {
	picture := figure.Contour{
		Mesh: notebook.Must(mesh.Read(a[0])), Panels: []figure.Panel{{Values: table(a[1]).Data}}, MeshLines: figure.HideLines,
		Scale: figure.Scale{Label: "Value", Min: -1, Max: 1, Bands: 12}, Size: figure.Size{Width: 7, Height: 6, DPI: 160},
	}
	return func() func() []float64 {
		notebook.Check(figure.Save(a[2], picture))
		return func() []float64 { return []float64{0} }
	}
}

// readTable takes the file.
func readTable(a ...string) Work {
	return func() func() []float64 {
		t := table(a[0])
		return func() []float64 { return digest(t.Data) }
	}
}

// readMesh takes the file.
func readMesh(a ...string) Work {
	return func() func() []float64 {
		m := notebook.Must(mesh.Read(a[0]))
		return func() []float64 {
			var coordinates []float64
			for _, p := range m.Points {
				coordinates = append(coordinates, p[:]...)
			}
			all := append(digest(coordinates), digest(m.Nodes)...)
			if field, err := m.Field("stress"); err == nil {
				all = append(all, digest(field.Values)...)
			}
			return all
		}
	}
}

// digest returns the number of values and every 101st of them.
func digest[T int32 | float64](values []T) []float64 {
	some := []float64{float64(len(values))}
	for i := 0; i < len(values); i += 101 {
		some = append(some, float64(values[i]))
	}
	return some
}
