package trace

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Access is the way in which an input was read.
type Access string

// The ways of reading, which differ in what has to stay the same.
const (
	Opened      Access = "open" // A file's contents, or the names in a folder.
	Statted     Access = "stat" // Whether a file exists, its size and its time.
	Environment Access = "env"  // An environment variable's value.
)

// Input is something that a computation read, as it was at the time.
type Input struct {
	Access Access
	// Name is an absolute path or the name of an environment variable. It need not be UTF-8.
	Name  []byte
	State string
	// Stamp, if set, identifies the version of a file that State is the digest of.
	Stamp string
}

// Unchanged reports whether reading the input now would give the same.
func (in Input) Unchanged() bool {
	if in.Stamp != "" {
		if stat, err := status(string(in.Name)); err == nil && stamp(stat) == in.Stamp {
			return true
		}
	}
	return Observe(in.Access, string(in.Name)).State == in.State
}

// settled is longer than the coarsest file system's tick, after which any write changes a stamp.
const settled = 3 * time.Second

// Observe returns an input as it is now. The state of an opened file is its SHA-256.
// It goes round package os, so as not to be observed itself.
func Observe(access Access, name string) Input {
	in := Input{Access: access, Name: []byte(name)}
	if access == Environment {
		value, set := unix.Getenv(name)
		in.State = fmt.Sprintf("%t %x", set, sha256.Sum256([]byte(value)))
		return in
	}
	stat, err := status(name)
	switch folder := stat.Mode&unix.S_IFMT == unix.S_IFDIR; {
	case err != nil:
		in.State = err.Error()
	case access == Statted && folder:
		in.State = "folder"
	case access == Statted:
		in.State = fmt.Sprint(stat.Mode, stat.Size, stat.Mtim)
	case folder:
		in.State = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", list(name))))
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		in.State = time.Now().String() // A pipe never reads the same twice.
	default:
		old := time.Since(time.Unix(stat.Ctim.Unix())) > settled
		if in.State, err = digest(name); err != nil {
			in.State = err.Error()
		} else if old {
			in.Stamp = stamp(stat)
		}
	}
	return in
}

func status(path string) (stat unix.Stat_t, err error) {
	err = unix.Stat(path, &stat)
	return stat, err
}

// stamp includes the change time, which no program can set back.
func stamp(stat unix.Stat_t) string {
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Size, stat.Mtim, stat.Ctim)
}

func open(path string) (*os.File, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func digest(path string) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// list returns the names in a folder, less those that appear merely by using a notebook.
func list(path string) []string {
	folder, err := open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name == ".ersatz" || name == ".ipynb_checkpoints" })
}
