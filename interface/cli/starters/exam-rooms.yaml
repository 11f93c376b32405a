# An exam in three rooms, from a sheet of candidates.
# Solve it with `seatwise solve FILE --output chart.html`.
format: 1
kind: seating

# Seats are Hall/A1, Library/B2 and so on. Row A is the front.
layout:
  rooms:
    Hall:
      # A dot is a desk and # is an aisle, across which the numbers run on.
      map: |
        ...#...
        ...#...
        ...#...
        ...#...
      numbering: seats
    Library: {grid: [3, 4]}
    Study: {grid: [2, 2]}
  # What each desk offers.
  traits:
    - {at: {row: A}, access: front}
    - {at: {room: Library, column: [1, 4]}, access: socket}
    - {at: {room: Study}, access: [quiet, socket]}

# A cell of a column in `lists` may hold several values.
guests: {file: exam-candidates.csv, lists: [access]}

rules:
  # No two of one paper sit beside or behind each other.
  - {rule: apart, same: paper, via: [beside, behind]}
  # Each candidate's desk offers all that is in their `access` cell.
  - {rule: place, needs: access}
  # Those who stay longer are not disturbed when the hall empties.
  - {rule: place, who: {extra time: {blank: false}}, not_at: {room: Hall}}

# What is printed. No trait outside `show` ever is. --view tables gives the invigilators a list.
print: {title: Summer exams, show: [paper], sort_by: surname}
