format: 1
kind: seating
layout:
  rooms: {Hall: {grid: [2, 2], traits: [{at: {row: A}, access: ramp}]}, Loft: {map: [a#b, aa.], stagger: true, numbering: seats}, Ring: {ring: 3}, Dining: {tables: [{seats: 2, shape: row, name: Top}, {seats: 2, shape: open, names: [Oak, Ash]}, {seats: 2, shape: long, count: 2}, {seats: 3}]}, Lab: {seats: [u, v, w], edges: [[u, v]], positions: {u: [0.0, 0.0], v: [1.5, 0.0], w: [0.0, 1.0]}}}
  traits: [{at: {room: Lab}, zone: [quiet, warm]}]
guests:
- {name: Ann Lee (Ash), family: Ash, team: red, age: '34', pals: [Bo], access: [ramp], meal: fish}
- {name: Ann Lee (Oak), family: Oak, team: blue, age: '15', pals: [], meal: n/a}
- {name: Bo, team: blue, age: '9', pals: [Zoë], meal: none}
- {name: Zoë, team: red, age: '61', meal: '-'}
- {name: '007', team: 'No', age: null}
- {name: =Ed, team: red, age: '40'}
- {name: Child, copies: 2, team: blue, age: '5'}
- {name: Gus, team: red, age: '50'}
- {name: Gus +1, party: Gus, team: red, age: '50'}
duplicates_by: family
absent: [Gus, Zoey]
rules:
- {rule: share, weight: 2, min: 1, max: 1, traits: [team, age], via: [beside, opposite]}
- {rule: differ, weight: 3, traits: [meal], via: {within: 1.5}}
- {rule: apart, weight: 1, who: {age: {min: '5', max: '40'}}, others: {team: {not: 'No'}}, via: behind, same: team}
- {rule: apart, weight: 1, other: team, met: [{Hall/A1: Bo, Hall/A2: Zoë, Ring/1: '007'}]}
- {rule: apart, named_in: {Bo: ['007']}}
- {rule: together, weight: 5, who: {age: {blank: false}}, by: meal, via: room}
- {rule: near, weight: 7, min: 1, max: 2, who: Bo, others: [Zoë, Gus], via: around, named_in: pals}
- {rule: near, weight: 1, same: team, other: meal}
- {rule: place, needs: access}
- {rule: place, weight: 11, who: Bo, at: {plan: {Hall/A1: Bo, Hall/A2: Zoë, Ring/1: '007'}}}
- {rule: place, weight: 1, not_at: {zone: quiet}}
- {rule: quota, weight: 1, min: 2, max: 3, who: {team: red}, per: room, at: {room: {not: Lab}}, by: team, or_empty: true, each: guest}
- {rule: balance, weight: 1, who: {name: {not: '007'}}, per: room, at: {room: [Hall, Ring]}, by: team, mean: age, within: 2.5}
- {rule: order, weight: 1, who: [Bo, Zoë, =Ed], by: age}
- {rule: allowed, weight: 1, pairs: [[Bo, Zoë], [Child, Child]], via: table}
- {rule: affinity, pairs: [[Bo, Zoë, 13], [Gus, Bo, -2], [Ann Lee (Oak), '007', 4]]}
- {rule: require, label: Bo near Zoë, weight: 17, condition: {constraint: all, conditions: [{constraint: comparison, left: {function: sum, addends: [{function: product, left: e1, right: e1}, e1], coefficients: [1, 1]}, comparison: <=, right: 2}, {constraint: seat_among, guest: Bo, seats: {room: [Hall]}}, {constraint: seat_is, guest: Bo, key: access, text: ramp}, {constraint: related, guest: Bo, other: Zoë, via: [row]}, {constraint: table, variables: [{function: seat_number, guest: Bo, of: row}, {function: seat_number, guest: Zoë, of: row}], relation: r1}, {constraint: comparison, left: {function: seat_attribute, guest: Bo, key: room}, comparison: ==, right: {function: seat_attribute, guest: Zoë, key: room}}]}, expressions: [{id: e1, function: abs, operand: {function: sum, addends: [{function: seat_number, guest: Bo, of: row}, {function: seat_number, guest: Zoë, of: row}], coefficients: [1, -1]}}], relations: {r1: [[1, 1], [1, 2]]}}
- {rule: require, condition: {constraint: any, conditions: [{constraint: guest_among, seat: Hall/A1}, {constraint: guest_is, seat: Hall/A1, key: team, comparison: '!=', text: red}, {constraint: guest_among, seat: Hall/A1, guests: [Bo]}, {constraint: not, condition: {constraint: guest_among, seat: Hall/A1}}]}}
- {rule: reward, label: the elders first, expression: {function: sum, addends: [{function: where, condition: {constraint: guest_among, seat: Hall/A1}, then: {function: guest_trait, seat: Hall/A1, key: age}, otherwise: 0}, {function: tabulated, arguments: [{function: seat_number, guest: Bo, of: row}, {function: seat_number, guest: Bo, of: column}], entries: r1, default: 1, name: lambda, tried: [[1, 2], [1, 2, 3]]}, {function: product, left: e1, right: e1}, {constraint: table, variables: [{function: seat_number, guest: Bo, of: row}, {function: seat_number, guest: Zoë, of: row}], relation: r2}], coefficients: [1, 1, 1, 1]}, expressions: [{id: e1, function: abs, operand: {function: sum, addends: [{function: seat_number, guest: Bo, of: row}, {function: seat_number, guest: Zoë, of: row}], coefficients: [1, -1]}}], relations: {r1: [[1, 1, 1], [1, 2, 2], [1, 3, 3], [2, 1, 2], [2, 2, 4], [2, 3, 6]], r2: [[1, 1]]}}
print:
  title: Harvest
  show: [meal]
  sort_by: surname
  turned: true
