package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// spoolInMemory is how much text is kept in memory before a temporary file takes over.
const spoolInMemory = 8 << 20

// spool keeps text that cannot be read again where it came from. Its file has no name, so the
// system frees it when the table is collected or the program ends.
type spool struct {
	memory []byte
	file   *os.File
	tried  bool
	size   int64
}

// add appends data and returns its offset.
func (s *spool) add(data []byte) (offset int64, err error) {
	offset = s.size
	if s.size += int64(len(data)); s.size > maxCopied {
		return 0, errors.New("more than 16 GiB of piped or compressed text, which is the limit; save it as a plain UTF-8 file")
	}
	if s.size > spoolInMemory && !s.tried {
		if s.file, s.tried = namelessFile(), true; s.file != nil {
			data, s.memory = append(s.memory, data...), nil
		}
	}
	if s.file == nil {
		s.memory = append(s.memory, data...)
	} else if _, err := s.file.Write(data); err != nil {
		return 0, fmt.Errorf("cannot keep a copy in the temporary folder (set TMPDIR to another): %w", errors.Unwrap(err))
	}
	return offset, nil
}

// namelessFile is nil where there is no temporary folder, or an open file cannot be removed.
func namelessFile() *os.File {
	file, err := os.CreateTemp("", "likely-")
	if err != nil {
		return nil
	}
	if os.Remove(file.Name()) != nil {
		file.Close()
		os.Remove(file.Name())
		return nil
	}
	return file
}

func (s *spool) open() (io.ReaderAt, func(), error) {
	if s.file != nil {
		return alreadyOpen(s.file)()
	}
	return alreadyOpen(bytes.NewReader(s.memory))()
}
