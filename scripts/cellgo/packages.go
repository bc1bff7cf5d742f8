package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	library         = "github.com/ersatz-lab/ersatz/pkg/"
	notebookPackage = library + "notebook"
)

// listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Name, Dir string
	Standard              bool
	Module                *module
	Imports               []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, FFiles, SFiles, SysoFiles, EmbedFiles []string
}

type module struct {
	Version, GoVersion string
	Replace            *module
}

// packages holds all that a cell links, each after those it imports.
type packages []listed

func listPackages() (packages, error) {
	output, err := goOutput("list", "-deps", "-json=ImportPath,Name,Dir,Standard,Module,Imports,"+
		"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,FFiles,SFiles,SysoFiles,EmbedFiles")
	var all packages
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		all = append(all, p)
	}
	return all, err
}

func (all packages) names() map[string]string {
	names := map[string]string{}
	for _, p := range all {
		names[p.ImportPath] = p.Name
	}
	return names
}

// digests identifies each package with all that it imports: a released one by its version, and
// one that can be edited by its files. The standard library goes by Go's version instead.
func (all packages) digests() map[string]string {
	if all == nil {
		return nil
	}
	digests := map[string]string{}
	for _, p := range all {
		if p.Standard || p.Name == "main" || p.Module == nil {
			continue
		}
		hash := sha256.New()
		source := p.Module
		if source.Replace != nil {
			source = source.Replace
		}
		fmt.Fprintln(hash, p.ImportPath, source.Version, source.GoVersion, p.GoFiles, p.CgoFiles, p.SFiles)
		if source.Version == "" {
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.FFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
				content, err := os.ReadFile(filepath.Join(p.Dir, name))
				fmt.Fprintf(hash, "%q %x %v\n", name, sha256.Sum256(content), err)
			}
		}
		for _, imported := range p.Imports {
			// Package notebook uses the rest of the library only to show things.
			if p.ImportPath != notebookPackage || strings.HasPrefix(imported, notebookPackage) {
				fmt.Fprintln(hash, digests[imported])
			}
		}
		digests[p.ImportPath] = fmt.Sprintf("%x", hash.Sum(nil)[:16])
	}
	return digests
}
