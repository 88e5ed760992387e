package gob

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/format"
)

// setCount changes the count inside the first message that differs, and keeps that message's own length true.
func setCount(stream, longer []byte, count uint64) []byte {
	for start := 0; start < len(stream); {
		body, end := firstMessage(stream[start:])
		otherBody, _ := firstMessage(longer[min(start, len(longer)):])
		if at := format.SharedStart(body, otherBody); at < len(body) {
			if at > 0 && body[at-1] == 0xff {
				at-- // a count above 127 starts with its width
			}
			_, width := firstUint(body[at:])
			body = slices.Concat(body[:at], appendUint(nil, count), body[at+width:])
			return slices.Concat(appendUint(slices.Clone(stream[:start]), uint64(len(body))), body, stream[start+end:])
		}
		start += end
	}
	return stream
}

func firstMessage(stream []byte) (body []byte, end int) {
	length, width := firstUint(stream)
	end = width + int(min(length, uint64(len(stream)-width)))
	return stream[width:end], end
}

func firstUint(data []byte) (n uint64, width int) {
	if len(data) == 0 {
		return 0, 0
	}
	if data[0] < 0x80 {
		return uint64(data[0]), 1
	}
	width = min(len(data), 1+int(-data[0]))
	for _, b := range data[1:width] {
		n = n<<8 | uint64(b)
	}
	return n, width
}
