package sparse

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func grid(nx, ny int) (points [][2]float64, cliques [][]int32) {
	for i := range nx * ny {
		points = append(points, [2]float64{float64(i / ny), float64(i % ny)})
		if n, w := int32(i), int32(ny); i/ny < nx-1 && i%ny < ny-1 {
			cliques = append(cliques, []int32{n, n + 1, n + w, n + w + 1})
		}
	}
	return points, cliques
}

// checkSolve assembles a random indefinite matrix, multiplies a known vector by it, and solves for that vector.
func checkSolve(t *testing.T, random *rand.Rand, points [][2]float64, cliques [][]int32) {
	t.Helper()
	pattern := Analyse(points, cliques)
	matrix := pattern.NewMatrix()
	for range 2 {
		matrix.Clear()
		want, b := make([][2]float64, len(points)), make([][2]float64, len(points))
		for _, node := range slices.Concat(cliques...) {
			want[node] = [2]float64{random.NormFloat64(), random.NormFloat64()}
		}
		for _, clique := range cliques {
			for k, i := range clique {
				for _, j := range clique[:k+1] {
					xx, xy, yx, yy := random.Float64(), random.Float64(), random.Float64(), random.Float64()
					if i == j {
						xx, yx, yy = xx+12, xy, yy-12
					} else {
						b[j][0] += xx*want[i][0] + yx*want[i][1]
						b[j][1] += xy*want[i][0] + yy*want[i][1]
					}
					b[i][0] += xx*want[j][0] + xy*want[j][1]
					b[i][1] += yx*want[j][0] + yy*want[j][1]
					matrix.Add(pattern.Slot(i, j), xx, xy, yx, yy)
				}
			}
		}
		if err := matrix.Factorise(); err != nil {
			t.Fatal(err)
		}
		matrix.Solve(b)
		for i := range b {
			if !(math.Hypot(b[i][0]-want[i][0], b[i][1]-want[i][1]) < 1e-12) {
				t.Fatalf("%d points: node %d is %v, want %v", len(points), i, b[i], want[i])
			}
		}
	}
}

func TestSolve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		points, cliques := grid(2+random.IntN(30), 2+random.IntN(30))
		checkSolve(t, random, points, cliques)
		// Holes leave fixed nodes and islands, and misleading coordinates must cost only time.
		cliques = slices.DeleteFunc(cliques, func([]int32) bool { return random.IntN(3) > 0 })
		checkSolve(t, random, points, cliques)
		random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
		checkSolve(t, random, points, cliques)
	}
}

func TestPlainKernels(t *testing.T) {
	a, b, c, d, e := scaleRows, subtractProduct, divide, subtractColumns, subtractDots
	defer func() { scaleRows, subtractProduct, divide, subtractColumns, subtractDots = a, b, c, d, e }()
	scaleRows, subtractProduct, divide = scaleRowsPlain, subtractProductPlain, dividePlain
	subtractColumns, subtractDots = subtractColumnsPlain, subtractDotsPlain
	TestSolve(t)
}

// Nested dissection of a k × k grid leaves 31/4 k² log2 k blocks in L (George, 1973), and a band k³.
func TestFillIsThatOfNestedDissection(t *testing.T) {
	const k = 128
	if size, limit := Analyse(grid(k, k)).factorSize, 4*31/4*k*k*7; size > limit {
		t.Errorf("L takes %d values, want at most %d", size, limit)
	}
}

func TestSingular(t *testing.T) {
	if err := Analyse(grid(3, 3)).NewMatrix().Factorise(); !errors.Is(err, ErrSingular) {
		t.Errorf("factorising zeros gave %v", err)
	}
}

func Example() {
	pattern := Analyse([][2]float64{{0, 0}, {1, 0}}, [][]int32{{0, 1}})
	matrix := pattern.NewMatrix()
	matrix.Add(pattern.Slot(0, 0), 2, 0, 0, 2)
	matrix.Add(pattern.Slot(1, 0), -1, 0, 0, -1)
	matrix.Add(pattern.Slot(1, 1), 1, 0, 0, 1)
	x := [][2]float64{{0, 0}, {1, 3}}
	if matrix.Factorise() == nil {
		matrix.Solve(x)
	}
	fmt.Println(x)
	// Output: [[1 3] [2 6]]
}
