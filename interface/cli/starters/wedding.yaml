# A wedding, from the replies as a form exports them.
# Solve it with `seatwise solve FILE --output chart.html`.
format: 1
kind: seating

# Places are [x, y] in metres, with y towards the back. Whatever has no `at` is put in free space.
layout:
  tables:
    # Along one side, facing the room: Top.1 to Top.6.
    - {name: Top, seats: 6, shape: row, at: [5, 1], size: [4.5, 0.8]}
    # At an open table, only the table matters. For numbered seats, remove `shape`.
    - {names: T1..T4, seats: 8, shape: open, at: [[1.5, 3.3], [8.5, 3.3], [3, 6.4], [7, 6.4]]}
  fixtures:
    - {name: Dance floor, at: [5, 3.4], size: [3, 2.4]}
    - {name: Door, at: [0.2, 1]}

guests:
  file: wedding-replies.csv
  # Of someone who answered twice, the later answer counts.
  duplicates: last
  # The other rows get no seat, but rules may still name them.
  where: {coming: yes}
  # Companions get a seat. They share `party` and `household` with their host, and what is named here.
  plus_column: bringing
  companions_share: [side]
  companion_traits: {meal: their meal}
  traits: [side, role, household, age, meal]

# Late cancellations go here. `seatwise repair FILE plan.xlsx` then moves as few as it can.
absent: []

rules:
  - {rule: place, who: {role: couple}, at: [Top.3, Top.4]}
  - {rule: place, who: {role: [parent, witness]}, at: {table: Top}}
  - {rule: together, by: party, via: table}
  - {rule: together, by: household, via: table}
  - {rule: apart, who: [Hugh Marlow, Rita Sandoval], via: table}
  # No child is the only one at a table.
  - {rule: quota, who: {age: {max: 12}}, per: table, min: 2, or_empty: true}
  # A weight makes a rule a wish: tables of like size, each with both sides.
  - {rule: balance, per: table, at: {table: {not: Top}}, weight: 2}
  - {rule: quota, by: side, per: table, min: 2, weight: 1}

# What is printed. No trait outside `show` ever is. Try --view cards, or --view tables for the caterer.
print: {title: Nadia and Tom, show: [meal], sort_by: surname}
