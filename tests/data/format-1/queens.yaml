kind: queens
attacks: [king]
board: |
  #....
  .....
  ....Q
  .....
  .....
regions:
  - "aabbb"
  - "aabbc"
  - "ddccc"
  - "ddeee"
  - "ddeee"
