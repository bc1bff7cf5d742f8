package main

import (
	"strings"

	"github.com/alecthomas/kong"
)

func runArguments(arguments []string) error {
	parsed, err := kong.Must(&commands{}).Parse(arguments)
	if err != nil {
		return err
	}
	return parsed.Run()
}

// runLine runs a command line whose arguments hold no spaces.
func runLine(line string) error { return runArguments(strings.Fields(line)) }
