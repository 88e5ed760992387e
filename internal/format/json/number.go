package json

import (
	"strconv"

	"github.com/compatcheck/compatcheck/schema"
)

func (p *parser) number() (schema.Value, error) {
	start := p.pos
	p.skipEither('-', '-')
	if first := p.pos; p.skipDigits() > 1 && p.text[first] == '0' {
		p.pos = start
		return schema.Value{}, p.errorf("JSON allows no leading zero in a number")
	}
	if p.skipEither('.', '.') && p.skipDigits() == 0 {
		return schema.Value{}, p.unexpected("a digit after the decimal point")
	}
	if p.skipEither('e', 'E') {
		p.skipEither('+', '-')
		if p.skipDigits() == 0 {
			return schema.Value{}, p.unexpected("a digit in the exponent")
		}
	}
	v, ok := schema.Number(p.text[start:p.pos])
	if !ok {
		return v, p.errorf("%s is not a number", strconv.Quote(p.text[start:p.pos]))
	}
	return v, nil
}

func (p *parser) skipEither(a, b byte) bool {
	if p.atEnd() || (p.text[p.pos] != a && p.text[p.pos] != b) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) skipDigits() (count int) {
	start := p.pos
	for !p.atEnd() && isDigit(p.text[p.pos]) {
		p.pos++
	}
	return p.pos - start
}
