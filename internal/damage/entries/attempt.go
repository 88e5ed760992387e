// Package entries makes the texts that a game's Apply is tried with, from an entry that the game captured.
package entries

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/schema"
)

// Must is what a game has to do with a text. Whatever it is, the game has to survive it.
type Must string

// The demands.
const (
	Survive Must = "" // refuse it or take it
	Accept  Must = "accept"
	Refuse  Must = "refuse"
)

// An Attempt is one text for one object. Only Object and Text are required.
type Attempt struct {
	// Object is an ID.
	Object string
	Text   string
	Must   Must
	// Path sorts attempts by what they test, as in /limit/depth. It is a finding's path.
	Path string
	// What ends the words "an entry".
	What string
}

// Sort returns the first part of the path.
func (a Attempt) Sort() string {
	sort, _, _ := strings.Cut(strings.TrimPrefix(a.Path, "/"), "/")
	return sort
}

// Detail returns the attempt as a case stores it.
func (a Attempt) Detail() schema.Value {
	const mostPlain = 16 << 10
	key, text := "entry", a.Text
	if len(text) > mostPlain || !utf8.ValidString(text) {
		key, text = "entryGzip", pack(text)
	}
	detail := schema.Object()
	for _, member := range [][2]string{{"object", a.Object}, {"must", string(a.Must)}, {"path", a.Path}, {"what", a.What}, {key, text}} {
		detail = detail.With(member[0], schema.String(member[1]))
	}
	return detail
}

// FromDetail is the reverse of [Attempt.Detail].
func FromDetail(detail schema.Value) (Attempt, error) {
	text := func(key string) string { return detail.Get(key).Text() }
	a := Attempt{Object: text("object"), Text: text("entry"), Must: Must(text("must")), Path: text("path"), What: text("what")}
	var err error
	if detail.Get("entry").Kind() != schema.StringValue {
		a.Text, err = unpack(text("entryGzip"))
	}
	if err != nil || a.Object == "" {
		return a, errors.New("the stored case needs an object, and an entry as text or as gzip in base64")
	}
	return a, nil
}

func pack(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func unpack(packed string) (string, error) {
	const most = 1 << 30
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(r, most))
	return string(text), err
}
