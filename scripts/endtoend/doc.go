// Package endtoend holds the tests that use the scripts as a person does: with Jupyter, the real
// kernel and a browser.
package endtoend
