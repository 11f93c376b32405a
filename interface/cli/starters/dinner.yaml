# A dinner at three round tables.
# See it with `seatwise show FILE`, and solve it with `seatwise solve FILE`.
format: 1
kind: seating

# Seats are T1.1, T1.2 and so on. A shape is round, long, or open (only the table matters).
layout:
  tables:
    - {seats: 5, shape: round, count: 3}

# Every key but `name` is a trait. For a spreadsheet, write
#   guests: {file: guests.xlsx, lists: [likes]}
guests:
  - {name: Ann, party: hosts, likes: [music, travel]}
  - {name: Bo, party: hosts, likes: [food]}
  - {name: Cleo, party: Costa, likes: [music]}
  - {name: Dev, party: Costa, likes: [sport, food]}
  - {name: Eva, party: Costa, likes: [travel]}
  - {name: Finn, party: Ito, likes: [sport]}
  - {name: Gia, party: Ito, likes: [books, music]}
  - {name: Hugo, party: Okafor, likes: [books]}
  - {name: Iris, party: Okafor, likes: [travel, food]}
  - {name: Jay, likes: [sport]}
  - {name: Kit, likes: [books]}
  - {name: Lena, likes: [music]}

rules:
  # Each party sits side by side. With `via: table`, the same table would be enough.
  - {rule: together, by: party}
  - {rule: place, who: {party: hosts}, at: {table: T1}}
  - {rule: apart, who: [Jay, Lena], via: table}
  - {rule: quota, per: table, min: 3}
  # Points for pairs who end up side by side. `solve` finds the highest total.
  - {rule: affinity, pairs: [[Kit, Hugo, 5], [Jay, Finn, 3], [Lena, Cleo, 3], [Bo, Dev, -4]]}
