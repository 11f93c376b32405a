format: 1
kind: queens
n: 5
attacks: [diagonal, wrapped, king]
board: |
  Q....
  .#...
  .....
  .....
  ....#
regions: |
  aabbb
  acccb
  ddcbb
  ddeee
  ddeee
