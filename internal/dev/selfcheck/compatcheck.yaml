target:
  go: .
  timeout: 30s # a save is a score of files, each synced to the disk
