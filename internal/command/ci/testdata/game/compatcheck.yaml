format: json
stamp: /version
versions: [1, 2]
target:
  resave: [sh, game.sh, "{in}", "{out}"]
severity: {hostile/*: off}
