package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/outfile"
)

// outputFiles are the files that receive a command's results, by path.
type outputFiles map[string]*outfile.File

// createOutputs opens the files before the work, so that a bad path does not waste it.
// It passes over empty paths. Even after an error, the caller must discard the files.
func createOutputs(cmd *cobra.Command, force bool, paths ...string) (outputFiles, error) {
	files := outputFiles{}
	for _, path := range paths {
		if path == "" {
			continue
		}
		if files[path] != nil {
			return files, fmt.Errorf("two reports cannot both go to %s", path)
		}
		file, err := outfile.Create(path, outfile.Options{Force: force, Stdout: cmd.OutOrStdout()})
		if err != nil {
			return files, err
		}
		files[path] = file
	}
	return files, nil
}

// fill writes and commits the file of a path, if there is one.
func (files outputFiles) fill(path string, write func(io.Writer) error) error {
	if files[path] == nil {
		return nil
	}
	if err := writeBuffered(files[path], write); err != nil {
		return err
	}
	return files[path].Commit()
}

func (files outputFiles) discard() {
	for _, file := range files {
		file.Discard()
	}
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(w)
	return errors.Join(write(buffer), buffer.Flush())
}
