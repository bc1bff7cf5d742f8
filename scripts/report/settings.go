package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var settingCall = regexp.MustCompile(`\b(Path)?Setting(?:\[[^(]*\])?\(\s*"([^"]+)"`)

// settings returns the names of the notebook's settings, and for each whether it is a path.
func (n *notebook) settings() map[string]bool {
	isPath := map[string]bool{}
	for _, c := range n.Cells {
		for _, call := range settingCall.FindAllStringSubmatch(c.code(), -1) {
			isPath[call[2]] = call[1] != ""
		}
	}
	return isPath
}

// parseSettings refuses, before anything runs, a setting that none of the notebooks has.
func parseSettings(assignments []string, books []*notebook) (map[string]string, error) {
	known := map[string]bool{}
	for _, book := range books {
		maps.Copy(known, book.settings())
	}
	settings := map[string]string{}
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s: expected NAME=VALUE", assignment)
		}
		if _, ok := known[name]; !ok {
			return nil, fmt.Errorf("--set %s: no such setting; these notebooks have %q", name, slices.Sorted(maps.Keys(known)))
		}
		settings[name] = value
	}
	return settings, nil
}

// settingsEnvironment returns the variables that notebook.Setting reads.
func settingsEnvironment(settings map[string]string, book *notebook) ([]string, error) {
	var environment []string
	for name, isPath := range book.settings() {
		value, given := settings[name]
		if !given {
			continue
		}
		if isPath && value != "" {
			var err error
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		}
		environment = append(environment, "ERSATZ_SET_"+name+"="+value)
	}
	return environment, nil
}
