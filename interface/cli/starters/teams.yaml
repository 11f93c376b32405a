# Project teams, from a form that asked for three choices.
# Solve it with `seatwise solve FILE --output teams.html`.
format: 1
kind: seating

# A team is an open table. The form's answers are their names.
layout:
  tables:
    - {names: [Garden sensor, Tram times, Recipe swap, Star atlas, Lost and found], seats: 6, shape: open}

guests: teams-form.csv

rules:
  # With `required: true`, everyone gets one of their choices.
  - {rule: choice, ranked: [First choice, Second choice, Third choice], per: table, points: [5, 3, 1]}
  # A project runs with four or more, or not at all.
  - {rule: quota, per: table, min: 4, or_empty: true}
  # No team is much more experienced than another.
  - {rule: balance, mean: experience, within: 0.5, per: table}

print: {title: Project teams}
