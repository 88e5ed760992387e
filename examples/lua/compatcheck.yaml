format: lua
stamp: /version
versions: [1, 2, 3]
target:
  serve: [lua5.4, serve.lua]
