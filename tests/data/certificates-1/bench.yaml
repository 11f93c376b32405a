format: 1
kind: seating
layout:
  grid: [1, 4]
guests:
- {name: Ann}
- {name: Bo}
- {name: Cy}
- {name: Di}
rules:
- {rule: apart, weight: 1, who: [Ann, Bo, Cy]}
