package generators_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/schema"
)

const everyType = `
root: Save
types:
  Save:
    fields:
      version: {type: int32, const: 3}
      flag: bool
      small: int8
      big: uint64
      signed: int64
      ranged: {type: int32, min: -5, max: 100}
      negative: {type: int16, min: -900, max: -3}
      single: float32
      double: {type: float64, nonfinite: true}
      share: {type: float32, min: 0, max: 1}
      name: string
      code: {type: string, length: [2, 4]}
      blob: bytes
      when: time
      extra: any
      mode: {type: string, values: [easy, hard]}
      tags: set<Metal>
      scores: map<int32,uint8>
      note: {type: string, omittable: true}
      count: {type: int32, absent: 0}
      doors: {slots: bool, names: [gate, cellar]}
      shape: Shape
      nodes: list<Node>
      start: ref<Node>
      owners: map<ref<Node>,bool>
      tree: Tree
  Metal: {enum: [tin, iron, gold], stored: ordinal}
  Shape: {union: {group: Group, circle: {fields: {r: float64}}, label: string}, tag: kind}
  Group: {fields: {left: Shape, right: Shape}}
  Node: {fields: {id: {type: uint8, id: true}, next: optional<ref<Node>>, friends: {type: set<ref<Node>>, length: [0, 3]}}}
  Tree: {fields: {value: uint16, children: {type: list<Tree>, length: [0, 4]}}}
`

const records = `
inferred: true
root: {type: list<Record>, key: [type, key], always: [version], seenLength: [1, 9]}
types:
  Record:
    union:
      level: {fields: {key: {type: string, seen: [a, b, c]}, value: {type: list<int64>, seen: [3, 9], seenLength: [0, 2]}}}
      version: {type: string, const: 15d2}
      money: {type: int64, seen: [267]}
    tag: type
    open: true
`

const world = `
root: World
types:
  World: {fields: {title: string, actors: list<Actor>}}
  Actor: {fields: {id: {type: uint32, id: true}, name: string, target: optional<ref<Actor>>, items: list<Item>}}
  Item: {fields: {kind: {enum: [sword, potion]}, count: {type: int32, min: 0}}}
`

func parse(t testing.TB, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse("schema.yaml", []byte(text))
	require.NoError(t, err)
	return s
}

func value(t testing.TB, text string) schema.Value {
	t.Helper()
	v, err := schema.ParseValue(text)
	require.NoError(t, err)
	return v
}
