# A school play: three curved sections round a stage, and the bookings.
# Solve it with `seatwise solve FILE --output chart.html`.
format: 1
kind: seating

# Places are [x, y] in metres, with y towards the back. Seats are Left/A1 and so on, and row A is the front.
layout:
  sections:
    Left: {arc: [4, 5, 6, 7], degrees: 30, at: [3.6, 5.6], turn: 38}
    Centre: {arc: [6, 7, 8, 9], degrees: 42, at: [8, 7.1]}
    Right: {arc: [4, 5, 6, 7], degrees: 30, at: [12.4, 5.6], turn: -38}
  fixtures:
    - {name: Stage, at: [8, 1.5], size: [6, 3]}
    - {name: Exit, at: [2, 2]}

# A booking is one entry, with `copies` for its seats.
guests:
  - {name: Okoro, copies: 4, booking: 1}
  - {name: Marlow, copies: 5, booking: 2}
  - {name: Tanaka, copies: 2, booking: 3, needs: hearing}
  - {name: Nair, copies: 6, booking: 4}
  - {name: Benton, copies: 3, booking: 5, needs: exit}
  - {name: Haddad, copies: 4, booking: 6}
  - {name: Moreau, copies: 2, booking: 7, needs: hearing}
  - {name: Novak, copies: 7, booking: 8}
  - {name: Adeyemi, copies: 5, booking: 9}
  - {name: Ricci, copies: 3, booking: 10}
  - {name: Governors, copies: 6, booking: 11}

rules:
  # Each booking sits side by side.
  - {rule: together, by: booking, via: beside}
  - {rule: place, who: Governors, at: {section: Centre, row: A}}
  # A fixture's name is the distance from it, in metres.
  - {rule: place, who: {needs: hearing}, at: {stage: {max: 3.5}}}
  # A wish, which loses its weight for each whole metre.
  - {rule: place, who: {needs: exit}, toward: Exit, weight: 1}

# What is printed. --view list gives the ushers the seats by name.
print: {title: The Tempest}
