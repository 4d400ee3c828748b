// Package datafile reads the text files that users hand over.
package datafile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-ddbcap/internal/units"
)

// Read returns the text of a file, which may be gzipped. It refuses one that
// holds more than limit, packed or unpacked, without reading the rest.
func Read(path string, limit units.Bytes) ([]byte, error) {
	tooLarge := fmt.Errorf("it holds more than the limit of %d MB; give a smaller part of it", limit/units.MB)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; a relative path starts at the directory where Terraform runs, so begin it with ${path.module}/", err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file; name the file itself")
	case info.Size() > int64(limit):
		return nil, tooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	content, size, err := unpack(file, info.Size(), limit)
	if size > int64(limit) {
		return nil, tooLarge
	}
	var text bytes.Buffer
	if err == nil {
		text.Grow(int(size) + bytes.MinRead)
		_, err = text.ReadFrom(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w); download or pack it again", err)
	}
	return text.Bytes(), nil
}

// unpack returns a file's content and its size. A gzip file is measured before
// any of it is kept, so that one past the limit takes no memory.
func unpack(file io.ReaderAt, size int64, limit units.Bytes) (io.Reader, int64, error) {
	open := func() io.Reader { return bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 1<<16) }
	packed, err := gzip.NewReader(open())
	if err != nil {
		return open(), size, nil //nolint:nilerr // it is not gzip
	}
	unpacked, err := io.Copy(io.Discard, io.LimitReader(packed, int64(limit)+1))
	return packed, unpacked, errors.Join(err, packed.Reset(open()))
}
