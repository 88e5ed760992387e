package.path = package.path .. ";../../adapters/?.lua"
local compatcheck = require("compatcheck")
local game = require("game")

compatcheck.serve({
  start = game.new,
  load = game.load,
  save = game.save,
  actions = { dig = game.dig, pan = game.pan, stow = game.stow },
})
