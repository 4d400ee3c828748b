// Package datafile reads the text files that users hand over.
package datafile

import (
	"bytes"
	"compress/gzip"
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
	tooLarge := fmt.Errorf("%s holds more than the limit of %d MB; give a smaller part of it", path, limit/units.MB)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; a relative path starts at the directory where Terraform runs, so begin it with ${path.module}/", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name the file itself", path)
	case info.Size() > int64(limit):
		return nil, tooLarge
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		if data, err = gunzip(data, limit+1); err != nil {
			return nil, fmt.Errorf("%s is a damaged gzip file (%w); download or pack it again", path, err)
		}
		if len(data) > int(limit) {
			return nil, tooLarge
		}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

func gunzip(packed []byte, limit units.Bytes) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}
