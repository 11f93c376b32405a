# A second round at tables, in which nobody has the same company as in the first.
# Solve it with `seatwise solve FILE --output round-2.csv --output chart.html`.
format: 1
kind: seating

# At an open table, only the table matters.
layout:
  tables:
    - {seats: 4, shape: open, count: 5}

guests: round-guests.csv

# Those who have left since the first round.
absent: [Quinn]

rules:
  # round-1.csv is typed as a chart. For a third round, add round-2.csv to the list.
  - {rule: apart, met: [round-1.csv], via: table}
  # Hosts keep their table, and everyone else moves.
  - {rule: place, who: {role: host}, at: {plan: round-1.csv}}
  - {rule: place, who: {role: {not: host}}, not_at: {plan: round-1.csv}}
  # A weight makes a rule a wish: each team is spread evenly over the tables.
  - {rule: balance, by: team, per: table, weight: 1}

print: {title: Round 2}
