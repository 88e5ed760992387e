format: json
stamp: /version
versions: [1, 2, 3]
target: {serve: [node, serve.mjs, ./saves.mjs]}
