package report

import (
	"encoding/json"
	"io"
	"math"
	"os"
	"strings"

	"github.com/ersatz-lab/ersatz/pkg/dataset"
	"github.com/ersatz-lab/ersatz/pkg/internal/arith"
	"github.com/ersatz-lab/ersatz/pkg/internal/program"
	"github.com/ersatz-lab/ersatz/pkg/metric"
)

// summaryFormat marks summary.json as a score's.
const summaryFormat = "ersatz score 1"

func isSummary(path string) bool {
	var summary struct{ Format string }
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, &summary) == nil && summary.Format == summaryFormat
}

// jsonNumber writes what JSON has no number for as "Infinity", "-Infinity" or "NaN".
// null would not do: JavaScript and jq rank it below every error.
type jsonNumber float64

func (n jsonNumber) MarshalJSON() ([]byte, error) {
	if v := float64(n); arith.NotFinite(v) {
		return json.Marshal(strings.Replace(exact(v), "Inf", "Infinity", 1))
	}
	return json.Marshal(float64(n))
}

type jsonErrors struct {
	Name        string     `json:"name,omitempty"`
	MSE         jsonNumber `json:"mse"`
	RMSE        jsonNumber `json:"rmse"`
	MAE         jsonNumber `json:"mae"`
	Max         jsonNumber `json:"max"`
	Bias        jsonNumber `json:"bias"`
	Relative    jsonNumber `json:"relative"`
	Unexplained jsonNumber `json:"unexplained"`
	R2          jsonNumber `json:"r2"`
	Values      int        `json:"values"`
	Share       jsonNumber `json:"share,omitempty"`
}

func groupJSON(s metric.Summary) jsonErrors {
	type n = jsonNumber
	if math.IsNaN(s.Share) {
		s.Share = 0
	}
	return jsonErrors{s.Name, n(s.MSE), n(s.RMSE), n(s.MAE), n(s.Max), n(s.Bias), n(s.Relative), n(s.Unexplained), n(s.R2), s.Values, n(s.Share)}
}

func overallJSON(e *metric.Errors) *jsonErrors {
	if e == nil {
		return nil
	}
	overall := groupJSON(e.Summary)
	overall.Name, overall.Share = "", 0
	return &overall
}

func intervalJSON(i *metric.Interval) []jsonNumber {
	if i == nil {
		return nil
	}
	return []jsonNumber{jsonNumber(i.Lower), jsonNumber(i.Upper)}
}

type object = map[string]any

// each converts a list, and gives [] for an empty one.
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func failureJSON(run dataset.Failure) object { return object{"row": run.Row + 1, "reason": run.Reason} }

func runJSON(run metric.Run) object { return object{"row": run.Row + 1, "se": jsonNumber(run.SE)} }

func spotJSON(spot metric.Spot) object {
	o := object{"column": spot.Column + 1, "pmse": jsonNumber(spot.PMSE), "interval": intervalJSON(spot.Interval), "worst_row": spot.Worst.Row + 1}
	if spot.Name != "" {
		o["name"] = spot.Name
	}
	if spot.Place != nil {
		o["place"], o["position"] = spot.Place.String(), spot.Place.Position
	}
	return o
}

func comparisonJSON(c *metric.Comparison) object {
	if c == nil {
		return nil
	}
	return object{
		"mse": jsonNumber(c.First.MSE), "difference": jsonNumber(c.Second.MSE - c.First.MSE),
		"interval": intervalJSON(&c.Overall), "better_at": c.Better, "worse_at": c.Worse,
	}
}

func (s *Score) writeSummary(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		*jsonErrors
		Runs         int          `json:"runs"`
		Interval     []jsonNumber `json:"mse_interval,omitempty"`
		Weighted     bool         `json:"weighted"`
		SetAside     []object     `json:"set_aside"`
		Failed       []object     `json:"failed"`
		Finished     *jsonErrors  `json:"finished,omitempty"`
		Standardised *jsonErrors  `json:"standardised,omitempty"`
		Baseline     object       `json:"baseline,omitempty"`
		Groups       []jsonErrors `json:"groups"`
		WorstPoints  []object     `json:"worst_points"`
		WorstRuns    []object     `json:"worst_runs"`
		Inputs       []Input      `json:"inputs,omitempty"`
		Seed         uint64       `json:"seed"`
		Backend      string       `json:"backend"`
		Version      string       `json:"version"`
		Format       string       `json:"format"`
	}{
		overallJSON(&s.Errors), len(s.Rows), intervalJSON(s.Interval), s.Weights != nil,
		each(s.SetAside, failureJSON), each(s.Failed, failureJSON),
		overallJSON(s.Finished), overallJSON(s.Standardised), comparisonJSON(s.Comparison),
		each(s.Groups, groupJSON), each(s.WorstPoints, spotJSON), each(s.WorstRuns, runJSON),
		s.Inputs, s.Seed, s.Backend, program.Version(), summaryFormat,
	})
}
