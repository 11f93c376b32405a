# An office, from a sheet of desks and a sheet of staff.
# Solve it with `seatwise solve FILE --output chart.html`.
format: 1
kind: seating

# Each desk has an x and a y, and desks 1 apart are adjacent. The other columns are its traits.
layout:
  seats: {file: office-desks.csv, lists: [equipment]}

guests: {file: office-staff.csv, lists: [equipment]}

rules:
  # Each desk has all the equipment that its user needs.
  - {rule: place, needs: equipment}
  # Each team's desks form one block.
  - {rule: together, by: team}
  # A newcomer sits next to the person named in their `mentor` cell.
  - {rule: near, named_in: mentor}
  # A weight makes a rule a wish, granted if the other rules allow.
  - {rule: place, who: {calls a day: {min: 10}}, not_at: {zone: quiet}, weight: 3}
  - {rule: place, who: {likes: window}, at: {window: yes}, weight: 1}

# What is printed. No trait outside `show` ever is.
print: {title: Second floor, show: [team]}
