format: json
stamp: /version
versions: [1, 2]
target:
  resave: [game, "{in}", "{out}"]
