// Command selftest is the least program that runs the self-test, so that it is
// quick to build once for each changed constant.
package main

import "github.com/tickproof/tickproof/codec/tkz"

func main() {
	if err := tkz.SelfTest(); err != nil {
		panic(err)
	}
}
