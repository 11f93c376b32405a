# An exam hall where nobody can see a paper like their own.
# See it with `seatwise show FILE`, and solve it with `seatwise solve FILE`.
format: 1
kind: seating

# Five rows of six desks: A1 to E6. Spare desks stay empty.
layout: {grid: [5, 6]}

# `copies` stands for that many candidates who need not be told apart.
# For a list of names, write `guests: candidates.csv` instead.
guests:
  - {name: Maths, paper: maths, copies: 7}
  - {name: History, paper: history, copies: 6}
  - {name: French, paper: french, copies: 5}
  - {name: Biology, paper: biology, copies: 5}
  - {name: "007", paper: maths, time: extra}
  - {name: "012", paper: french, time: extra}

rules:
  # No two of a paper side by side, in front and behind, or corner to corner.
  - {rule: differ, traits: paper, via: around}
  # Those who stay longer sit where the others will not walk past them.
  - {rule: place, who: {time: extra}, at: {row: A}}
