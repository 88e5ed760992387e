root: Stored
types:
  Stored:
    fields:
      Frozen: Frozen
      Content: Content
      Finding: Finding
      Baseline: {type: set<Known>, length: [0, 3]}
      Tried: {type: list<Tried>, length: [0, 1], default: []}
      Review: {type: Review, default: {Fate: "", Write: "", Change: "", Reason: "", Fails: false}}
      Result: Result
      Input: Input
      Slot: {type: bytes, length: [0, 40]}
    wire: "format=opaque"
  Frozen:
    fields:
      Format: {type: string, length: [0, 20]}
      Max: int64
      Save: Sample
  Sample:
    fields:
      Data: {type: bytes, length: [1, 40]}
      Value: int64
  Content:
    fields:
      Item: {type: string, length: [0, 20]}
      Room: int64
  Finding:
    fields:
      Rule: {type: string, length: [0, 20]}
      Path: {type: string, length: [0, 20]}
      Message: {type: string, length: [0, 20]}
      Check: {type: string, length: [0, 20]}
      Save: Sample
      Before: Sample
      Start: Sample
      Moves: {type: list<Move>, length: [0, 3]}
  Move:
    fields:
      Op: Op
      Name: string
      Which: int64
      Amount: int64
  Op: {type: string, constants: {OpStart: start, OpLoad: load, OpSave: save, OpLook: look, OpAct: act, OpSaveChanges: save-changes, OpMark: mark, OpPrescan: prescan, OpValidator: validator, OpBeginSave: begin-save, OpFinishSave: finish-save, OpSaveToDisk: save-to-disk, OpLoadFromDisk: load-from-disk, OpDisableMod: disable-mod, OpRegisterMod: register-mod, OpFindItem: find-item, OpCapture: capture, OpApply: apply, OpCaptureByGUID: capture-by-guid, OpApplyByGUID: apply-by-guid, OpSelfCheck: self-check}}
  Known:
    fields:
      ID: string
      Rule: string
      Version: string
      Path: string
      Kind: string
      Cause: {type: string, default: ""}
      Saves: {type: string, default: ""}
      AnySave: {type: bool, default: true}
  Tried:
    fields:
      Kind: string
      Family: Family
      Saves: string
  Family: {type: string, constants: {reports.fuzzFamily: fuzz}, constantsAre: amounts}
  Review:
    fields:
      Fate: {type: string, length: [0, 20]}
      Write: {type: string, length: [0, 20]}
      Change: {type: string, length: [0, 20]}
      Reason: {type: string, length: [0, 20]}
      Fails: bool
  Result:
    fields:
      OK: bool
      Seed: int64
      Versions: list<Version>
      Findings: list<finding.Finding>
      Waived: list<finding.Finding>
      Skipped: list<Skip>
      Incomplete: {type: list<string>, default: []}
      Hostile: list<HostileCoverage>
      Unreached: {type: list<Unreached>, default: []}
      Fuzz: optional<Search>
      Shard: {type: optional<Shard>, default: null}
      OutOfTime: {type: bool, default: false}
      Builds: list<Build>
      Known: list<finding.Finding>
      Gone: list<Gone>
      Baseline: string
      Base: {type: string, default: ""}
      Since: {type: string, default: ""}
      Config: string
      Only: list<Family>
      Saves: map<string,string>
      Redacted: {type: bool, default: false}
  Version:
    fields:
      Kind: string
      Version: string
      Status: Status
      Cases: int64
      StoredSaves: int64
      Coverage: optional<Coverage>
      Note: string
      Checks: map<Family,int64>
      NoneLoaded: bool
      Parent: string
      Changes: list<string>
      Places: {type: list<Place>, default: []}
      Impact: {type: optional<Impact>, default: null}
      Measured: optional<Measured>
  Status: {type: string, constants: {StatusLoads: loads, StatusLosesData: loses-data, StatusRefused: refused, StatusCrashes: crashes, StatusUntested: untested, StatusUnsupported: unsupported}}
  Coverage:
    fields:
      Fields: Count
      Choices: Count
      Edges: Count
      Missed: list<string>
  Count:
    fields:
      Covered: int64
      Total: int64
  Place:
    fields:
      Path: string
      Fate: Fate
      To: string
      Why: string
  Fate: {type: string, constants: {kept: kept, moved: moved, lost: lost}}
  Impact:
    fields:
      Changes: list<PlaceChange>
      NotCompared: string
  PlaceChange:
    fields:
      Path: string
      Fate: Fate
      To: string
      WentTo: string
      When: string
      Before: string
      After: string
      Recorded: bool
  Measured:
    fields:
      Saves: int64
      LoadMicros: Spread
      SaveBytes: Spread
  Spread:
    fields:
      Median: int64
      P99: int64
  finding.Finding:
    fields:
      ID: string
      Rule: string
      Severity: Severity
      Version: string
      Path: string
      At: string
      Kind: string
      File: string
      Message: string
      Saved: string
      Expected: string
      Loaded: string
      FoundAt: string
      Needs: list<string>
      Steps: list<string>
      Output: string
      AlsoVersions: list<string>
      AlsoPaths: list<string>
      Fix: string
      Declare: string
      Source: string
      Input: string
      InputSize: int64
      Replay: string
      Waiver: string
  Severity: {type: string, constants: {Error: error, Warning: warning, Note: note, config.Off: "off"}}
  Skip:
    fields:
      Kind: string
      Check: string
      Version: string
      Reason: string
      Optional: {type: bool, default: false}
  HostileCoverage:
    fields:
      Kind: string
      Mutations: Count
      Refused: int64
      Fields: Count
      Missed: list<string>
  Unreached:
    fields:
      Kind: string
      Source: string
      First: int64
      Last: int64
      Name: string
      Code: string
      Migration: bool
  Search:
    fields:
      Executions: int64
      Seconds: float64
      Rate: float64
      Cases: int64
      Commit: {type: string, default: ""}
      Shards: list<string>
      Interrupted: bool
      Fuzzers: list<Fuzzer>
      Corpus: string
      Kept: int64
      Causes: list<Cause>
  Fuzzer:
    fields:
      Kind: string
      Name: string
      Executions: int64
      Seconds: float64
  Cause:
    fields:
      Key: string
      Order: int64
      Finding: string
      Versions: list<string>
  Shard:
    fields:
      Part: string
      Commit: string
      Settings: uint32
      Grounds: list<Grounds>
      Damage: list<Damage>
      Pending: list<finding.Finding>
      Idle: list<string>
  Grounds:
    fields:
      ID: string
      Waiver: string
      IsKnown: bool
      Evidence: list<Evidence>
  Evidence:
    fields:
      Rule: string
      Severity: Severity
      Version: string
      Path: string
      FoundAt: string
      From: string
      Status: Status
      Cause: Fingerprint
      CauseName: uint32
      Field: uint32
      Fatal: bool
      NeedsLongText: bool
      IsTraced: bool
      HasPlayersSlots: bool
      LacksPlugin: bool
      Age: int64
      Turn: int64
      IsOfLoader: bool
      IsBlind: bool
      IsUntried: bool
  Fingerprint:
    fields:
      Lacks: Lack
      Keys: {type: list<uint32>, length: 8}
  Lack: {type: uint8, constants: {noName: 1, noSite: 2, noPlace: 4, Lacks: 8}, constantsAre: flags}
  Damage:
    fields:
      Kind: string
      Answers: Answers
      Fix: string
  Answers:
    fields:
      Crashes: int64
      Refusals: int64
      CrashesOnEmpty: bool
  Build:
    fields:
      Kind: string
      Name: string
      Version: string
      Commit: string
      Saves: list<BuildVerdict>
  BuildVerdict:
    fields:
      Version: string
      Status: Status
  Gone:
    fields:
      ID: string
      Rule: string
      Version: string
      Path: string
      Kind: string
  Input:
    fields:
      Plan: string
      Focus: string
      Lanes: {type: list<string>, length: 8}
