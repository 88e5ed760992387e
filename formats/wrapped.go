package formats

import (
	"errors"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/schema"
)

// A wrapper is a reversible change of bytes.
type wrapper interface {
	// affixes go before the inner format's name and after its extension.
	affixes() (name, extension string)
	wrap(plain []byte) ([]byte, error)
	// unwrap returns what it could recover even when it fails.
	unwrap(data []byte, limits limit.Limits) ([]byte, error)
}

// wrapped is a format inside a wrapper.
type wrapped struct {
	outer wrapper
	inner Format
}

func (w wrapped) Name() string {
	prefix, _ := w.outer.affixes()
	return prefix + w.inner.Name()
}

func (w wrapped) Extension() string {
	_, suffix := w.outer.affixes()
	return w.inner.Extension() + suffix
}

func (w wrapped) Decode(data []byte, root *schema.Type) (schema.Value, error) {
	plain, err := Plain(w, data)
	if err != nil {
		return schema.Value{}, err
	}
	return innermost(w).Decode(plain, root)
}

func (w wrapped) Encode(v schema.Value, root *schema.Type) ([]byte, error) {
	plain, err := innermost(w).Encode(v, root)
	if err != nil {
		return nil, err
	}
	return Rewrap(w, plain)
}

func innermost(f Format) Format {
	if w, ok := f.(wrapped); ok {
		return innermost(w.inner)
	}
	return f
}

// Plain takes f's wrappers off a file, with any text encoding that [Like] added.
func Plain(f Format, data []byte) ([]byte, error) {
	if err := limit.Current().CheckFile(int64(len(data))); err != nil {
		return nil, err
	}
	return unwrapAll(f, data)
}

func unwrapAll(f Format, data []byte) ([]byte, error) {
	w, ok := f.(wrapped)
	if !ok {
		return data, nil
	}
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	inside, err := w.outer.unwrap(data, limit.Current())
	if err != nil {
		return nil, err
	}
	return unwrapAll(w.inner, inside)
}

// Rewrap is the reverse of [Plain].
func Rewrap(f Format, plain []byte) ([]byte, error) {
	w, ok := f.(wrapped)
	if !ok {
		return plain, nil
	}
	inside, err := Rewrap(w.inner, plain)
	if err != nil {
		return nil, err
	}
	return w.outer.wrap(inside)
}
