# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/config.json
format: json
stamp: /version # where a save names its version
versions: [1, 2, 3] # oldest first; the last is current
target:
  serve: [python3, naive.py]
