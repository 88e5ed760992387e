root: Save
types:
  Save:
    fields:
      header: Header
      versionData: {type: any, omittable: true, volatile: true}
      grids: {type: any, omittable: true, volatile: true}
      levels: {type: list<Level>, key: [name]}
      types: {type: any, volatile: true}
  Header:
    fields:
      headerVersion: {type: int32, volatile: true}
      saveVersion: {type: int32, volatile: true}
      buildVersion: {type: int32, volatile: true}
      saveName: {type: string, omittable: true, volatile: true}
      mapName: string
      mapOptions: {type: string, volatile: true}
      sessionId: {type: int32, omittable: true}
      sessionName: {type: string, omittable: true, seen: ["Große Fabrik", "工場 🏭"]}
      playSeconds: {type: int32, omittable: true, volatile: true}
      savedAtTicks: {type: int64, omittable: true, volatile: true}
      visibility: {type: uint8, omittable: true, volatile: true}
      editorObjectVersion: {type: int32, omittable: true, volatile: true}
      modMetadata: {type: string, omittable: true, volatile: true}
      modded: {type: any, omittable: true, volatile: true}
      saveIdentifier: {type: string, omittable: true, volatile: true}
      partitioned: {type: any, omittable: true, volatile: true}
      hashed: {type: bool, omittable: true, volatile: true}
      creative: {type: any, omittable: true}
      unknown: {type: any, omittable: true, volatile: true}
  Level:
    fields:
      name: string
      version: {type: int32, omittable: true, volatile: true}
      versionData: {type: any, omittable: true, volatile: true}
      destroyed: {type: any, omittable: true}
      destroyedInTable: {type: any, omittable: true, volatile: true}
      objects: {type: list<Object>, key: [path]}
      tail: {type: any, omittable: true}
  Object:
    fields:
      actor: bool
      class: string
      level: {type: string, volatile: true}
      path: string
      flags: {type: uint32, omittable: true, volatile: true}
      outer: {type: string, omittable: true}
      needsTransform: {type: any, omittable: true, volatile: true}
      rotation: {type: any, omittable: true}
      position: {type: Position, omittable: true}
      scale: {type: any, omittable: true}
      placedInLevel: {type: any, omittable: true}
      version: {type: int32, omittable: true, volatile: true}
      migrateRefs: {type: any, omittable: true, volatile: true}
      versionData: {type: any, omittable: true, volatile: true}
      owner: {type: any, omittable: true}
      components: {type: any, omittable: true}
      properties: {type: "map<string,any>", omittable: true}
      guid: {type: string, omittable: true}
      native: {type: any, omittable: true}
      content: {type: any, omittable: true}
  Position:
    fields: {X: Centimetres, Y: Centimetres, Z: Centimetres}
  Centimetres: {type: float32, nonfinite: true, seen: [0, -1, 0.125, 20000.5, -23456.75]}
