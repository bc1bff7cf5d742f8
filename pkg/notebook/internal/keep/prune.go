package keep

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Entries go when unused for maxAge, and beyond maxBytes when unused for minAge.
const (
	maxBytes = 4 << 30
	maxAge   = 30 * 24 * time.Hour
	minAge   = time.Hour
)

// prune removes old entries. It gives up quietly: the next result tries again.
func prune(store string, budget int64) {
	names, _ := os.ReadDir(store)
	var locks []fs.FileInfo
	for _, name := range names {
		if info, err := name.Info(); err == nil && filepath.Ext(name.Name()) == lockSuffix {
			locks = append(locks, info)
		}
	}
	slices.SortFunc(locks, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range locks {
		path := filepath.Join(store, info.Name())
		e := entry{dir: path[:len(path)-len(lockSuffix)], lock: flock.New(path)}
		budget -= size(e.dir)
		if age := time.Since(info.ModTime()); age > maxAge || budget < 0 && age > minAge {
			if free, _ := e.lock.TryLock(); free && e.holdsLock() && e.remove() == nil {
				_ = os.Remove(path)
			}
			e.close()
		}
	}
}

func size(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total
}
