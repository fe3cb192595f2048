//go:build unix

package proctree

import "time"

// Counting shared pages once makes the system walk the processes' page tables.
// While the tree does not grow, we wait so many times as long as a walk took.
const restPerWalk = 20

// sharedCount is the last measurement of a tree that counted shared pages once.
type sharedCount struct {
	bytes    int64
	resident int64 // the plain sum over the processes at that time
	expires  time.Time
}

func (g *group) memory() int64 {
	if time.Since(g.scanned) > rescanEvery {
		g.scan()
	}
	var total, highest int64
	for _, pid := range g.members {
		resident, peak := residentBytes(pid)
		total, highest = total+resident, max(highest, peak)
	}
	if len(g.members) > 1 {
		total = min(total, g.countSharedOnce(total))
	}
	return max(total, highest)
}

// countSharedOnce measures again when the plain sum has grown, and also now and
// then: writing to a shared page copies it, which the plain sum does not show.
func (g *group) countSharedOnce(resident int64) int64 {
	began, last := time.Now(), g.shared
	if began.Before(last.expires) && resident <= last.resident+last.resident/16 {
		return last.bytes
	}
	bytes := g.sumShares()
	if bytes > last.bytes {
		// A process that starts or exits during the walk can have its pages counted twice.
		bytes = min(bytes, g.sumShares())
	}
	g.shared = sharedCount{bytes, resident, time.Now().Add(restPerWalk * time.Since(began))}
	return bytes
}

func (g *group) sumShares() (total int64) {
	for _, pid := range g.members {
		total += proportionalBytes(pid)
	}
	return total
}
