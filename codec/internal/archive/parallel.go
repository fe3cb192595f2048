package archive

import (
	"slices"
	"sync"
	"sync/atomic"
)

// InParallel starts jobs in order until one fails, waits for all that began, and
// returns the error of the earliest that failed.
func InParallel(jobs, workers int, do func(job int) error) error {
	errs := make([]error, jobs)
	var next atomic.Int64
	work := func() {
		for job := next.Add(1) - 1; job < int64(jobs); job = next.Add(1) - 1 {
			if errs[job] = do(int(job)); errs[job] != nil {
				next.Store(int64(jobs))
			}
		}
	}
	var group sync.WaitGroup
	for range min(jobs, workers) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Job is the work on one chunk. Its buffers, in State, serve one chunk after another.
type Job[T any] struct {
	State T
	done  chan error // nil until the job has begun
}

// Start runs the job on a goroutine of its own.
func (j *Job[T]) Start(do func(*T) error) {
	done := make(chan error, 1)
	j.done = done
	go func() { done <- do(&j.State) }()
}

// Started reports whether Start was called.
func (j *Job[T]) Started() bool { return j.done != nil }

// Wait returns the error of a job that was started. It may be called once.
func (j *Job[T]) Wait() error { return <-j.done }

// Queue holds jobs in the archive's order, so that the bytes do not depend on which ends first.
type Queue[T any] struct {
	Jobs  []*Job[T]
	spare []*Job[T]
}

// New returns a job that is not yet in Jobs, with the buffers of a finished one if there is any.
func (q *Queue[T]) New() *Job[T] {
	if len(q.spare) == 0 {
		return new(Job[T])
	}
	job := q.spare[len(q.spare)-1]
	q.spare, job.done = q.spare[:len(q.spare)-1], nil
	return job
}

// Pop removes the first job.
func (q *Queue[T]) Pop() *Job[T] {
	job := q.Jobs[0]
	q.Jobs = slices.Delete(q.Jobs, 0, 1)
	return job
}

// Recycle gives the buffers of a finished job to a later one.
func (q *Queue[T]) Recycle(job *Job[T]) { q.spare = append(q.spare, job) }

// Drain waits for the first jobs and hands them to use, until at most keep are left.
// After an error it waits for all the others, and drops them.
func (q *Queue[T]) Drain(keep int, use func(*T) error) (err error) {
	for len(q.Jobs) > keep || err != nil && len(q.Jobs) > 0 {
		job := q.Pop()
		if jobErr := job.Wait(); err == nil {
			if err = jobErr; err == nil {
				err = use(&job.State)
			}
		}
		q.Recycle(job)
	}
	return err
}
