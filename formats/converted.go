package formats

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

// Converted returns a game's own format, named "custom". Decode turns one of
// its files into JSON, and encode turns JSON into such a file.
func Converted(decode, encode func([]byte) ([]byte, error)) Format {
	return converted{&conversions{decode, encode}}
}

// converted holds its functions through a pointer, as comparing formats would otherwise panic.
type converted struct{ *conversions }

type conversions struct{ decode, encode func([]byte) ([]byte, error) }

func (converted) Name() string      { return "custom" }
func (converted) Extension() string { return ".sav" }

func (c converted) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	text, err := c.decode(data)
	if err != nil {
		return schema.Value{}, fmt.Errorf("decode: %w", err)
	}
	v, err := json.Format{}.Decode(text, root)
	if err != nil {
		return schema.Value{}, fmt.Errorf("decode did not give JSON: %w", err)
	}
	return v, nil
}

func (c converted) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	text, err := json.Format{}.Encode(v, root)
	if err != nil {
		return nil, err
	}
	data, err := c.encode(text)
	if err != nil {
		return nil, fmt.Errorf("encode: %w", err)
	}
	return data, nil
}
