severity: {schema/conversion-failed: error} # every upgrade must have a result for every old value

kinds:
  world:
    format: json
    versions: [1, 2, {version: 1.1, parent: 1}, 3]
    stamp:
      world: /world/version
      quests: /world/systems/guid=5a1e0c52-7d3b-4f60-9b1a-2c8e6f04d917/version
      player: /players/*/meta/version
    target:
      resave: [python3, -S, game/resave.py, "{in}", "{out}"]
    content:
      items:
        file: data/items.json
        at: /*/id
        aliases: {rusty_sword: sword}
        retired: [party_hat]
      runes:
        file: data/runes.json
        at: /*
        fields: [school, rank]
        aliases: [{from: {school: ice, rank: 1}, to: {school: frost, rank: 1}}]
    tidy:
      - {path: /players/*/gold, becomes: 'min(value, 9999)'}
      - {path: /players/*/bag/*, drop: value == 0}
      - {path: /world/clock, within: 0.01}
      - {path: /world/visits, holds: loaded >= value}

  profile:
    target:
      go: ./profile
