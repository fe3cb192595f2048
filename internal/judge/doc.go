// Package judge decides whether a port, which is the codec under test, conforms.
//
// Everything that it knows about a format is passed in as a [Suite]. Package
// suites holds the built-in ones, and is where a new one goes. A run has these steps:
//
//  1. [Connect] starts the port, reads its claims and chooses the suites (target.go).
//  2. [Run] lists the checks of every case (plan.go) and hands them out (run.go).
//  3. A [Check] asks the port one question about one case, and gives the verdict on
//     the answer as a [Result] (encode.go, decode.go, damage.go). A new check is one
//     new file that calls register.
//  4. An [Inquiry] groups the failures into findings, by experiment. It never changes a verdict.
//  5. A [Tally] turns a format's results into the verdict on each level, and
//     [Report.Conclude] those into the verdict on the port (verdict.go).
//
// The fuzzer uses the same checks and verdicts, on generated cases.
//
// Besides the terms of docs/glossary.md, the comments use these:
//
//   - A half of a codec is its encoder or its decoder.
//   - A use is a way to call a codec besides one whole encode or decode, such as appending.
//   - A breakdown is a crash, a hang, a memory overrun or a broken reply.
//   - A fault is one bug, as inferred from the failures. A finding reports it at one level.
//   - A specimen is a failure whose input has been shrunk.
//   - An edge of a port is the last size, count or value that it handles.
package judge
