package endtoend

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ersatz-lab/ersatz"

// publish commits the working tree to a new repository, with the tag v0.1.0.
func publish(t *testing.T) string {
	need(t, "git")
	repository := t.TempDir()
	git := func(arguments ...string) {
		run(t, repository, nil, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgSign=false"}, arguments...)...)
	}
	git("init", "--quiet")
	git("--work-tree", checkout, "add", "--all")
	git("commit", "--quiet", "--message", "Publish")
	git("tag", "v0.1.0")
	return repository
}

// serve returns an environment in which the go command finds the module's archive in a folder,
// and keeps it out of the user's module cache.
func serve(t *testing.T, repository string) []string {
	proxy := t.TempDir()
	versions := filepath.Join(proxy, module, "@v")
	write(t, versions+"/list", "v0.1.0\n")
	write(t, versions+"/v0.1.0.info", `{"Version": "v0.1.0"}`)
	write(t, versions+"/v0.1.0.mod", read(t, checkout+"/go.mod"))
	run(t, repository, nil, "git", "archive", "--prefix", module+"@v0.1.0/", "--output", versions+"/v0.1.0.zip", "v0.1.0")
	run(t, checkout, nil, "go", "list", "-deps", "./...") // Downloads what the module needs.
	settings, err := exec.Command("go", "env", "GOMODCACHE", "GOROOT").Output()
	must(t, err)
	cache, goroot, _ := strings.Cut(strings.TrimSpace(string(settings)), "\n")
	return []string{
		"GOPROXY=file://" + proxy + ",file://" + cache + "/cache/download", "GOSUMDB=off", "GOTOOLCHAIN=local",
		"PATH=" + goroot + "/bin:" + os.Getenv("PATH"), "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw",
	}
}

// startProject runs `ersatz init` twice and then the first notebook, in a path with awkward characters.
func startProject(t *testing.T, ersatz string) {
	jupyter := []string{"PATH=" + needJupyter(t, "jupyter-nbconvert") + ":" + os.Getenv("PATH")}
	dir := filepath.Join(t.TempDir(), "my class, 1st year")
	run(t, "/", nil, ersatz, "init", dir)
	entries, err := os.ReadDir(dir + "/notebooks")
	must(t, err)
	first := filepath.Join(dir, "notebooks", entries[0].Name())
	edited := read(t, first) + "\n"
	write(t, first, edited)
	run(t, "/", nil, ersatz, "init", dir)
	if read(t, first) != edited {
		t.Error("an edited notebook was replaced")
	}
	run(t, "/", jupyter, dir+"/scripts/run", first)
	contains(t, read(t, dir+"/reports/"+strings.TrimSuffix(entries[0].Name(), ".ipynb")+".html"), ">v0.1.0<", ">Backend<")

	write(t, dir+"/go.mod", "module mine\n")
	if output, err := try("/", nil, ersatz, "init", dir); err == nil || read(t, dir+"/go.mod") != "module mine\n" {
		t.Errorf("a go.mod was replaced: %s", output)
	}
}

func TestInstallFromAGitURL(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	run(t, clone, nil, "git", "clone", "--quiet", "file://"+publish(t), ".")
	run(t, clone, []string{"GOBIN=" + bin}, "go", "install", "-buildvcs=true", "./cmd/ersatz")
	must(t, os.RemoveAll(clone))
	startProject(t, bin+"/ersatz")
}

func TestInstallFromAModuleArchive(t *testing.T) {
	environment, bin := serve(t, publish(t)), t.TempDir()
	// By way of env, go is looked up on the new PATH.
	run(t, bin, append(environment, "GOBIN="+bin), "env", "go", "install", module+"/cmd/ersatz@v0.1.0")

	user := t.TempDir()
	write(t, user+"/go.mod", "module user\n\ngo 1.27\n\nrequire "+module+" v0.1.0\n")
	source := "package main\n"
	packages, err := os.ReadDir(checkout + "/pkg")
	must(t, err)
	for _, p := range packages {
		if !slices.Contains([]string{"internal", "notebook"}, p.Name()) {
			source += "import _ \"" + module + "/pkg/" + p.Name() + "\"\n"
		}
	}
	write(t, user+"/main.go", source+"func main() {}\n")
	run(t, user, environment, "env", "go", "run", "-mod=mod", ".")
	if strings.Contains(read(t, user+"/go.mod"), "gonb") {
		t.Error("importing the library pulls in GoNB")
	}
	startProject(t, bin+"/ersatz")
}
