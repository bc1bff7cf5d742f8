// Package docs holds the manual, and the tests of its snippets and links.
package docs
