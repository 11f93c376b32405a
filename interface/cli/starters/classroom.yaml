# A classroom of paired desks.
# See it with `seatwise show FILE`, and solve it with `seatwise solve FILE`.
format: 1
kind: seating

# A dot is a seat and # is an aisle. Row A, at the top, is the front.
layout:
  map: |
    ..#..#..
    ..#..#..
    ..#..#..

# Every key but `name` is a trait. For a spreadsheet, write `guests: class.csv` instead.
guests:
  - {name: Ada, needs: front}
  - {name: Ben, chatty: yes}
  - {name: Chen, helper: yes}
  - {name: Dara, chatty: yes}
  - {name: Eli, needs: help}
  - {name: Fay, needs: front}
  - {name: Gus, chatty: yes}
  - {name: Hana, helper: yes}
  - {name: Ivo, needs: help}
  - Jo
  - Kim
  - Lev
  - Mia
  - Noor

rules:
  - {rule: place, who: {needs: front}, at: {row: A}}
  # `around` takes in the corners too; without `via`, rules speak of adjacent seats.
  - {rule: apart, who: {chatty: yes}, via: around}
  - {rule: near, who: {needs: help}, others: {helper: yes}}
  # A weight makes a rule a wish, granted if the other rules allow.
  - {rule: together, who: [Jo, Kim], weight: 1}
