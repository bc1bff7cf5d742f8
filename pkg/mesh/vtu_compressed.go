package mesh

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"github.com/ersatz-lab/ersatz/pkg/internal/parallel"
)

// decompressors have the most by which each method can shrink data.
var decompressors = map[string]struct {
	ratio  int64
	expand func(dst, src []byte) error
}{
	"vtkZLibDataCompressor": {1032, expandZlib},
	"vtkLZ4DataCompressor":  {256, expandLZ4},
	"vtkLZMADataCompressor": {8000, expandXZ},
}

// compressed checks that blocks of size bytes in all follow, and returns the function that expands them.
// Their header has their number, their size, the size of the last if it is smaller, and each one's compressed size.
func (s *byteStream) compressed(compressor string, size int) (func([]byte) error, error) {
	method, ok := decompressors[compressor]
	if !ok {
		return nil, fmt.Errorf("the compressor %.40q is not supported; expected zlib, LZ4 or LZMA", compressor)
	}
	header, err := s.sizes(3)
	if err != nil {
		return nil, err
	}
	blocks, full, last := header[0], header[1], header[2]
	if last == 0 {
		last = full
	}
	if min(blocks, full, last) < 0 || blocks == 0 && size != 0 || blocks > 0 && float64(blocks-1)*float64(full)+float64(last) != float64(size) {
		return nil, fmt.Errorf("it has %d blocks of %d bytes, the last of %d; expected %d bytes in all", blocks, full, last, size)
	}
	ends, err := s.sizes(blocks)
	if err != nil {
		return nil, err
	}
	ends = append([]int64{0}, ends...)
	for i := range blocks {
		if err := s.has(ends[i+1]); err != nil {
			return nil, err
		}
		ends[i+1] += ends[i]
	}
	packed, err := s.take(ends[blocks])
	if err == nil && int64(size) > method.ratio*int64(len(packed)) {
		err = fmt.Errorf("%d bytes are promised, but the %d compressed bytes cannot hold them", size, len(packed))
	}
	return func(dst []byte) error {
		return parallel.Each(int(blocks), func(i int) error {
			block := dst[int64(i)*full:]
			if i < int(blocks)-1 {
				block = block[:full]
			}
			if err := method.expand(block, packed[ends[i]:ends[i+1]]); err != nil {
				return fmt.Errorf("compressed block %d is damaged: %w", i+1, err)
			}
			return nil
		})
	}, err
}

var zlibReaders sync.Pool

func expandZlib(dst, src []byte) (err error) {
	r, reused := zlibReaders.Get().(io.ReadCloser)
	if reused {
		err = r.(zlib.Resetter).Reset(bytes.NewReader(src), nil)
	} else {
		r, err = zlib.NewReader(bytes.NewReader(src))
	}
	if err != nil {
		return err
	}
	defer zlibReaders.Put(r)
	return readExactly(r, dst)
}

func expandLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	if err == nil && n != len(dst) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func expandXZ(dst, src []byte) error {
	r, err := xz.NewReader(bytes.NewReader(src))
	if err != nil {
		return err
	}
	return readExactly(r, dst)
}

// readExactly fills dst and reads on to the end, where the checksum is compared.
func readExactly(r io.Reader, dst []byte) error {
	if _, err := io.ReadFull(r, dst); err != nil {
		return err
	}
	if _, err := io.ReadFull(r, make([]byte, 1)); err == nil {
		return errors.New("it is longer than promised")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
