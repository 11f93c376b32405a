format: 1
kind: seating
layout:
  grid: [2, 2]
guests:
- {name: Ann}
- {name: Bo}
- {name: Cy}
- {name: Di}
rules:
- {rule: place, who: [Ann, Bo, Cy], at: {row: A}}
