anchors:
  - &word {type: [string, number, boolean]}
  - &flag {type: boolean}
  - &words {type: [array, string, number, boolean], items: {type: [string, number, boolean, "null"]}}
  - &length {type: [integer, array], minimum: 0, minItems: 2, maxItems: 2, items: {type: [integer, "null"], minimum: 0}}
  - &bound {type: [number, string, array], maxItems: 2}
  - &attributes
    min: {<<: *bound, description: "The least that the game writes. On a field, it may be an expression."}
    max: {<<: *bound, description: "The most that the game writes. On a field, it may be an expression."}
    nonfinite: {<<: *flag, description: A float may be NaN or infinite.}
    length: {<<: *length, description: "A count, or a range such as [1, 8] or [1, null]."}
    seenLength: {<<: *length, description: "Generate only this length, but accept others."}
    keys: {$ref: "#/definitions/attributes"}
    items: {$ref: "#/definitions/attributes"}
    key: {<<: *words, description: "The members that tell a list's items apart."}
    always: {<<: *words, description: The arms that a list of unions always holds.}
    wire: {<<: *word, description: How the format stores it.}
    in: {<<: *word, description: The list that a reference points into.}
    none: {description: What a reference holds for nothing.}
    content: {<<: *word, description: The catalogue that its ids come from.}
    values: {type: array, description: The only values.}
    const: {description: The only value.}
    constants: {type: object, description: "The names that a Go game's source has for some values."}
    constantsAre: {description: "What they stand for, if not for one thing each.", enum: [flags, amounts]}
    seen: {type: array, description: "Generate only these, but accept others."}
  - &definition
    <<: *attributes
    type: {$ref: "#/definitions/type"}
    fields: {description: "A struct's fields.", type: [object, "null"], additionalProperties: {$ref: "#/definitions/field"}}
    enum: {description: "The members, or each one's number.", type: [array, object, string], additionalProperties: {type: integer}}
    union: {description: "The arms, by their tag.", type: object, additionalProperties: {$ref: "#/definitions/arm"}}
    slots: {$ref: "#/definitions/slot"}
    names: {<<: *words, description: A name for each slot.}
    tag: {<<: *word, description: "The member that names a union's arm.", default: $type}
    stored: {description: Whether a save holds the name or the number., enum: [name, ordinal]}
    open: {<<: *flag, description: There may be members that no sample showed.}
    dropped: {<<: *words, description: Fields or arms of the version before that are given up.}
    replaced: {description: "Members of the version before, and what each becomes.", type: [object, "null"]}
  - &typed
    type: [string, object]
    examples: [bool, int32, int64, uint8, float32, float64, string, bytes, time, any, list<T>, set<T>, "map<K,V>", optional<T>, ref<T>]
    additionalProperties: false
    # YAML splits {type: map<string,int32>} at its comma, and the reader mends that.
    patternProperties: {"[>)]": {type: "null"}}
    anyOf: [{required: [type]}, {required: [fields]}, {required: [enum]}, {required: [union]}, {required: [slots, names]}]
  - &default {description: What a save from before it ends up with.}

title: A version's schema.yaml
type: object
additionalProperties: false
required: [root]
properties:
  format: {description: The version of the schema language., enum: [1, "1"]}
  root: {$ref: "#/definitions/type"}
  types: {description: Named types., type: [object, "null"], additionalProperties: {$ref: "#/definitions/type"}}
  inferred: {<<: *flag, description: "It was read from samples, which may not show everything."}
  concerns:
    description: "Parts of the game with a version number of their own, and the GUID of each."
    type: [object, "null"]
    additionalProperties: {anyOf: [{$ref: "#/definitions/concern"}, {type: object, additionalProperties: {type: "null"}}]}
  saveSlots: {description: The slots that the game saves in., type: [array, string, object, "null"], items: {$ref: "#/definitions/saveSlot"}}
  ids:
    description: "Ids that must keep their meaning, by kind."
    type: [object, "null"]
    additionalProperties: {additionalProperties: {$ref: "#/definitions/id"}}

definitions:
  attributes: {type: object, additionalProperties: false, properties: *attributes}
  type: {<<: *typed, properties: *definition}
  slot:
    <<: *typed
    properties: {<<: *definition, default: *default}
  arm:
    <<: *typed
    properties: {<<: *definition, number: {description: What a save holds for this arm., type: integer}}
  field:
    <<: *typed
    properties:
      <<: *definition
      default: *default
      volatile: {<<: *flag, description: "It changes on every save, so it is never compared."}
      was: {<<: *word, description: Its name in the version before.}
      from: {<<: *word, description: "An expression over the version before, such as old.seconds * 1000."}
      id: {<<: *flag, description: "It is the struct's identity."}
      omittable: {<<: *flag, description: The key may be left out.}
      absent: {description: The value for which the key is left out.}
      is: {<<: *word, description: An expression that gives it from other fields.}
      check: {<<: *word, description: An expression that must be true of it.}
      entries: {$ref: "#/definitions/entries"}
      file: {<<: *word, description: "The file that this field of the root is, in a save of several."}
      format: {<<: *word, description: "That file's format."}
  entries:
    description: How the entries of the old list or map are reshaped.
    type: object
    additionalProperties: false
    patternProperties: {"[)]": {type: "null"}}
    properties:
      where: {<<: *word, description: Keep an entry if this is true.}
      key: {<<: *word, description: Its new key.}
      value: {<<: *word, description: Its new value.}
      merge: {<<: *word, description: How two entries with one key are joined.}
      dropped: {<<: *words, description: Members of an entry that are given up.}
  concern:
    type: [string, number, object]
    additionalProperties: false
    properties:
      guid: {description: 32 hexadecimal digits.}
      was: {<<: *words, description: "Earlier names, and earlier GUIDs that the loader still reads."}
  saveSlot:
    type: [string, number, object]
    additionalProperties: false
    properties:
      name: {<<: *word, description: "The slot's name."}
      user: {description: The user index., type: integer, default: 0}
      was: {description: Earlier slots that the game still looks in.}
      gone: {<<: *flag, description: Its saves are given up.}
  id:
    type: [string, number, boolean, object, "null"]
    additionalProperties: false
    properties:
      is: {<<: *word, description: What it stands for.}
      was: {<<: *words, description: Earlier names of the same thing.}
      gone: {<<: *flag, description: It is out of use.}
