package layoutprobe

import (
	"slices"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

func (a *attempt) settle(topics ...string) { a.topics = append(a.topics, topics...) }

func (a *attempt) settled(topic string) bool { return slices.Contains(a.topics, topic) }

// found returns the settled parts of the layout in words.
func (a *attempt) found() []layout.Line {
	return slices.DeleteFunc(a.withPlaceholders().Words(), func(line layout.Line) bool { return !a.settled(line.Topic) })
}

// withPlaceholders returns the layout so far, with the usual options for the parts that are still open.
func (a *attempt) withPlaceholders() layout.Layout {
	l := a.layout.Clone()
	if a.port.Times && l.Times == nil {
		l.Times = &layout.Times{Buckets: []layout.Bucket{widestBucket}}
	}
	if a.port.Values && l.Values == nil {
		l.Values = new(usualValues)
	}
	return l
}
