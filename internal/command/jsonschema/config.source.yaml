# The reader takes a key with no value as left out, so most types allow null.
anchors:
  - &word {type: [string, number, boolean, "null"]}
  - &pointer {type: [string, "null"], pattern: "^/"}
  - &command {type: [array, "null"], minItems: 1, items: {type: [string, number, boolean]}}
  - &converter {type: [array, "null"], minItems: 2, items: {type: [string, number, boolean]}, contains: {type: string, pattern: "\\{in\\}"}}
  - &duration {type: [string, "null"], pattern: "^[0-9.].*[smh]$"}
  - &size {type: [string, integer, "null"]}
  - &count {type: [integer, string, "null"], minimum: 1, pattern: "^[0-9_]+$"}
  - &codes {type: [array, integer, "null"], minimum: 1, items: {type: integer, minimum: 1}}
  - &object {type: [object, "null"], additionalProperties: false}
  - &project
    format: {$ref: "#/definitions/format"}
    stamp:
      description: A JSON pointer to where a save states its version, or several.
      type: [string, array, object, "null"]
      pattern: "^/"
      items: *pointer
      additionalProperties: *pointer
    versions:
      description: The save versions, oldest first. The last is the current one.
      type: [array, "null"]
      minItems: 1
      items: {$ref: "#/definitions/version"}
    oldest: {<<: *word, description: The oldest version that must load. Earlier ones must be refused cleanly.}
    history: {<<: *word, description: The history folder., default: compat}
    target: {$ref: "#/definitions/target"}
    limits: {$ref: "#/definitions/limits"}
    reading: {$ref: "#/definitions/reading"}
    waivers: {description: Findings that are accepted., type: [array, "null"], items: {$ref: "#/definitions/waiver"}}
    content: {description: The catalogues that ids come from., type: [object, "null"], additionalProperties: {$ref: "#/definitions/catalogue"}}
    tidy: {description: What the loader means to change., type: [array, "null"], items: {$ref: "#/definitions/tidy"}}
    severity:
      description: The severity of a rule, or of family/*.
      type: [object, "null"]
      propertyNames: {$ref: "#/definitions/rule"}
      additionalProperties: {enum: [error, warning, "off"]}
    baseline: {<<: *word, description: The file of known errors.}

title: compatcheck.yaml
type: object
additionalProperties: false
properties:
  <<: *project
  kinds:
    description: Independent kinds of save. The top level gives their defaults.
    type: [object, "null"]
    additionalProperties: {$ref: "#/definitions/kind"}

definitions:
  kind: {<<: *object, properties: *project}
  format:
    description: How a save is stored, or the commands that turn it into JSON and back.
    type: [string, object, "null"]
    additionalProperties: false
    oneOf: [{type: [string, "null"]}, {type: object, required: [decode, encode]}, {type: object, required: [dump]}]
    properties:
      dump: {<<: *command, description: "Prints the game's file {in} as JSON or text, in place of both."}
      decode: {<<: *converter, description: "Turns the game's file {in} into the JSON file {out}."}
      encode: {<<: *converter, description: "Turns the JSON file {in} into the game's file {out}."}
  version:
    type: [string, number, object]
    additionalProperties: false
    required: [version]
    properties:
      version: {<<: *word, description: Its label.}
      parent: {<<: *word, description: The version that this hotfix branches from.}
      ref: {<<: *word, description: The git ref of its build.}
      binary: {<<: *word, description: "Its kept program, which takes the place of today's."}
      resave: {<<: *converter, description: "Its build's whole resave command."}
      serve: {<<: *command, description: "Its build's whole serve command."}
  target:
    <<: *object
    description: How to run the game. Give one of resave, serve and go.
    oneOf: [{type: object, required: [resave]}, {type: object, required: [serve]}, {type: object, required: [go]}]
    properties:
      resave: {<<: *converter, description: "A command that loads {in}, saves it as {out} and exits with 0."}
      serve: {<<: *command, description: A command that starts a game with an adapter.}
      go: {<<: *word, description: A Go package with a test that calls harness.Check.}
      build: {<<: *command, description: A command that is run first.}
      refusal: {<<: *codes, description: The exit codes of a clean refusal., default: [65]}
      recovered: {<<: *codes, description: "The exit codes that say a backup was loaded in the save's place."}
      environments:
        description: Named sets of variables to try the game under as well.
        type: [object, "null"]
        additionalProperties: {type: object, minProperties: 1, additionalProperties: *word}
      home:
        description: Whether each process of the game gets a home folder of its own, or the user's.
        enum: [private, real, null]
        default: private
      memory: {<<: *size, description: "The most that one save may add to what the game holds, such as 1GB."}
      canary: {$ref: "#/definitions/canary"}
      timeout: {<<: *duration, description: How long one save may take., default: 5s}
      tags: {type: [string, array], items: {type: string}, description: The build tags of a Go game.}
      faults: {type: [string, array], items: {type: string}, description: Texts that mean a fault in any line that the game prints.}
      needs: {type: [string, array], items: {type: string}, description: "The LFS files and submodules that the game needs to build or run, or their folders."}
      startup: {<<: *duration, description: How long a serve target may take to start.}
  canary:
    <<: *object
    description: A harmless type that no save should get built.
    required: [names, prints]
    properties:
      names: {<<: *command, description: What a save could call it.}
      prints: {<<: *word, description: What the game prints when it builds one.}
  limits:
    <<: *object
    description: What the loader promises to refuse.
    properties:
      size: {<<: *count, description: Bytes.}
      depth: {<<: *count, description: Levels of nesting.}
      text: {<<: *count, description: The most characters in any text that the game writes.}
  reading:
    <<: *object
    description: The most that compatcheck itself reads.
    properties:
      size: {<<: *size, description: Of one file., default: 512MB}
      inflated: {<<: *size, description: Of what it inflates to., default: 512MB}
      values: {<<: *size, description: Values in one file., default: 16000000}
      nesting: {<<: *size, description: Levels of nesting., default: 10000}
  waiver:
    type: object
    additionalProperties: false
    required: [rule, reason]
    properties:
      rule: {$ref: "#/definitions/rule"}
      version: {<<: *word, description: Only findings of this version.}
      path: {<<: *pointer, description: "Only findings at this path. * is one segment, and ** any number."}
      reason: {<<: *word, description: Why this is acceptable.}
  catalogue:
    type: object
    additionalProperties: false
    oneOf: [{required: [file]}, {required: [command]}]
    properties:
      file: {<<: *word, description: "Holds today's ids."}
      command: {<<: *command, description: "Prints today's ids."}
      at: {<<: *pointer, description: "A pattern for the ids, such as /*/id."}
      fields: {<<: *command, description: The members that together make an id.}
      aliases: {description: The id that the loader turns an old one into., type: [object, array, "null"], items: {$ref: "#/definitions/alias"}}
      retired: {description: Ids that the loader drops., type: [array, "null"]}
  alias:
    type: object
    additionalProperties: false
    required: [from, to]
    properties: {from: {description: The old id.}, to: {description: The new id.}}
  tidy:
    type: object
    additionalProperties: false
    required: [path]
    minProperties: 2
    properties:
      path: {<<: *pointer, description: "Where the value is, in today's schema."}
      becomes: {<<: *word, description: An expression for the value after a load.}
      drop: {<<: *word, description: The value is gone if this expression is true.}
      within: {description: The most that it may differ by., type: [number, string]}
      holds: {<<: *word, description: An expression that must be true of the loaded value.}
