# A dinner with a new table for each course, at which nobody meets anybody twice.
# Solve it with `seatwise solve FILE --output plan.xlsx --output cards.html --view chart,itinerary`.
format: 1
kind: seating

# At an open table, only the table matters.
layout:
  tables:
    - {names: [Oak, Ash, Elm, Fir, Yew], seats: 5, shape: open}

guests: courses-guests.csv

# Or just a number, as in `rounds: 3`.
rounds: [Starter, Main, Dessert]

# Those who come late or leave early. After the main course, run `seatwise repair FILE plan.xlsx --after Main`.
absent: {Dessert: [Otto]}

rules:
  # With a `weight` this is a wish, and the result has as few repeats as it can find.
  - {rule: meet, via: table, max: 1}
  # Each table has a host, who stays. Everyone else moves on.
  - {rule: quota, who: {role: host}, per: table, min: 1}
  - {rule: stay, who: {role: host}, per: table}
  - {rule: visit, who: {role: {not: host}}, per: table, max: 1}
  # A rule holds in every round, unless it names its own.
  - {rule: together, who: [Cleo, Luis], via: table, rounds: [Dessert]}

print: {title: Summer dinner}
