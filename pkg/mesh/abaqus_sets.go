package mesh

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type setKey struct{ keyword, lowerName string }

type abaqusSet struct {
	name   string
	ranges []labelRange
}

// labelRange is the labels first, first+step, ... of an instance, or if that is nil of the set's own scope.
type labelRange struct {
	instance          *abaqusScope
	first, last, step int64
}

// set returns the named set, making it if needed. Without a name it is nil, which takes no members.
func (s *abaqusScope) set(keyword, name string) *abaqusSet {
	key := setKey{keyword, strings.ToLower(name)}
	if name != "" && s.sets[key] == nil {
		s.sets[key] = &abaqusSet{name: name}
	}
	return s.sets[key]
}

func (s *abaqusSet) add(r labelRange) {
	if s == nil {
		return
	}
	if n := len(s.ranges); n > 0 {
		if last := &s.ranges[n-1]; last.instance == r.instance && last.step == 1 && r.step == 1 && r.first > last.last && r.first-last.last == 1 {
			last.last = r.last
			return
		}
	}
	s.ranges = append(s.ranges, r)
}

func (s *abaqusSet) include(other *abaqusSet, instance *abaqusScope) {
	if s == nil || other == nil || s == other {
		return
	}
	for _, r := range other.ranges {
		r.instance = cmp.Or(r.instance, instance)
		s.ranges = append(s.ranges, r)
	}
	seen := make(map[labelRange]bool, len(s.ranges)) // Sets of sets must not double at each level.
	s.ranges = slices.DeleteFunc(s.ranges, func(r labelRange) (repeated bool) {
		repeated, seen[r] = seen[r], true
		return repeated
	})
}

func (d *abaqusDeck) setLines(keyword string, parameters map[string]string) (func([]string) error, error) {
	set := d.current.set(keyword, parameters[keyword])
	instance := d.findInstance(parameters["instance"])
	if instance == nil && parameters["instance"] != "" {
		return nil, fmt.Errorf("the instance %q is not defined", parameters["instance"])
	}
	if _, ok := parameters["generate"]; ok {
		return func(fields []string) (err error) {
			bounds := [3]int64{0, -1, 1}
			for i := 0; i < min(len(fields), 3) && err == nil; i++ {
				bounds[i], err = parseLabel(fields[i])
			}
			if err != nil || bounds[0] < 0 || bounds[1] < bounds[0] || bounds[2] < 1 {
				return fmt.Errorf("found %.40q; expected first, last, step", strings.Join(fields, ", "))
			}
			set.add(labelRange{instance, bounds[0], bounds[1], bounds[2]})
			return nil
		}, nil
	}
	source := keyword
	if _, ok := parameters["elset"]; ok {
		source = "elset"
	}
	if source != keyword { // The nodes of element sets.
		return func([]string) error { return nil }, nil
	}
	return func(fields []string) error {
		for _, field := range fields {
			if err := d.addMember(set, keyword, instance, strings.Trim(field, `"`)); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// addMember adds a label or an earlier set, either of which may start with "instance.".
func (d *abaqusDeck) addMember(set *abaqusSet, keyword string, instance *abaqusScope, member string) error {
	if prefix, rest, ok := strings.Cut(member, "."); ok && d.findInstance(prefix) != nil {
		instance, member = d.findInstance(prefix), rest
	}
	if label, err := strconv.ParseInt(member, 10, 64); err == nil {
		set.add(labelRange{instance, label, label, 1})
		return nil
	}
	owner := d.current
	if instance != nil {
		owner = instance
	}
	other := owner.sets[setKey{keyword, strings.ToLower(member)}]
	if other == nil && member != "" {
		return fmt.Errorf("found %.40q; expected a label or the name of an earlier set", member)
	}
	set.include(other, instance)
	return nil
}

// addSets resolves the sets of s. Labels that are not in the mesh are passed over.
func (s *abaqusScope) addSets(m *Mesh, qualify func(setKey, string) string) {
	for key, set := range s.sets {
		var members []int32
		for _, r := range set.ranges {
			owner := cmp.Or(r.instance, s)
			index := owner.cellIndex
			if key.keyword == "nset" {
				index = owner.pointIndex
			}
			if index != nil {
				members = index.appendRange(members, r.first, r.last, r.step)
			}
		}
		sets := &m.CellSets
		if key.keyword == "nset" {
			sets = &m.PointSets
		}
		addToSet(sets, qualify(key, set.name), sortedSet(members)...)
	}
}
