package limit

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A Size is a number of bytes as people write it: 4096, 64KB, 512MB or 1GB, in powers of 1,024.
type Size int

const units = "KMG"

var sizePattern = regexp.MustCompile(`^(\d+) ?(?:([KMG])I?)?B?$`)

func (s Size) String() string {
	for i := len(units); i > 0; i-- {
		if unit := Size(1) << (10 * i); s >= unit && s%unit == 0 {
			return fmt.Sprintf("%d %cB", s/unit, units[i-1])
		}
	}
	return fmt.Sprintf("%d bytes", int(s))
}

// ParseNesting reads a depth.
func ParseNesting(text string) (int, error) {
	if n, err := strconv.Atoi(strings.ReplaceAll(text, "_", "")); err == nil && n > 0 && n <= MostNesting {
		return n, nil
	}
	return 0, fmt.Errorf("%q is not a whole number of levels from 1 to %d", text, MostNesting)
}

// ParseSize reads a [Size]. A value holds its length in 32 bits, so 2 GB is the most.
func ParseSize(text string) (int, error) {
	if parts := sizePattern.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, "_", ""))); parts != nil {
		shift := 0
		if parts[2] != "" {
			shift = 10 * (1 + strings.Index(units, parts[2]))
		}
		if n, err := strconv.ParseInt(parts[1], 10, 64); err == nil && n > 0 && n <= 2<<30>>shift {
			return int(min(n<<shift, math.MaxInt)), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size from 1 byte to 2GB, such as 4096, 64KB or 800MB", text)
}
