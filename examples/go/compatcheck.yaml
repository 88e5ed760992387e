target:
  go: ./save
