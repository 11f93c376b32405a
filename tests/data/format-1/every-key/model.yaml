format: 1
kind: model
variables:
- {name: 'x[0]', domain: {min: 0, max: 2}}
- {name: 'x[1]', domain: {min: 0, max: 2}}
- {name: 'x[2]', domain: {min: 0, max: 2}}
- {name: h, domain: {min: 0, max: 3}, helper: true}
- {name: k, domain: {min: 0, max: 3}}
- {name: 'y[0]', domain: {min: 0, max: 2}}
- {name: 'y[1]', domain: {min: 0, max: 2}}
- {name: 'y[2]', domain: {min: 0, max: 2}}
- {name: a, domain: [-2, 0, 1, 5]}
constraints:
- {constraint: all_different, variables: ['x[0]', 'x[1]', 'x[2]'], offsets: [0, 3, 0], exempt: [7], source: a label}
- {constraint: table, variables: ['x[0]', 'x[1]'], relation: r1}
- {constraint: table, variables: ['x[1]', 'x[2]'], relation: r1}
- {constraint: count, variables: ['x[0]', 'x[1]', 'x[2]'], values: [0, 1], min: 1, max: 2, total: h}
- {constraint: linear, variables: ['x[0]', 'x[1]'], coefficients: [1, 2], comparison: <=, constant: 5}
- {constraint: connected, variables: ['x[0]', 'x[1]', 'x[2]'], edges: r2, values: [1, 2], max: 2, total: k}
- {constraint: circuit, successors: ['x[0]', 'x[1]', 'x[2]']}
- {constraint: inverse, forward: ['x[0]', 'x[1]', 'x[2]'], backward: ['y[0]', 'y[1]', 'y[2]']}
- {constraint: regular, variables: ['x[0]', 'x[1]', 'x[2]'], transitions: r3, start: 0, accepting: [2]}
- {constraint: no_overlap, starts: ['x[0]', 'x[1]', 'x[2]'], durations: [1, 1, k]}
- {constraint: cumulative, starts: ['x[0]', 'x[1]', 'x[2]'], durations: [1, 2, 1], demands: [1, k, 1], capacity: 3}
- {constraint: increasing, variables: ['x[0]', 'x[1]'], strict: true}
- {constraint: lex_less, lesser: ['x[0]', 'x[1]', 'x[2]'], greater: ['y[0]', 'y[1]', 'y[2]'], strict: false}
- {constraint: any, conditions: [{constraint: all, conditions: [{constraint: comparison, left: e1, comparison: '>', right: 0}, {constraint: linear, variables: [a], coefficients: [1], comparison: '!=', constant: 5}]}, {constraint: comparison, left: {function: product, left: e1, right: k}, comparison: ==, right: 9}]}
- {constraint: implies, premise: {constraint: xor, conditions: [{constraint: linear, variables: [a], coefficients: [1], comparison: <=, constant: 0}, {constraint: linear, variables: [k], coefficients: [1], comparison: ==, constant: 3}]}, conclusion: {constraint: not, condition: {constraint: all_different, variables: [{function: quotient, left: a, right: 2}, {function: remainder, left: a, right: 2}, {function: power, left: k, right: 2}, 0]}}}
- constraint: comparison
  left:
    function: sum
    addends:
    - {function: min, items: [a, k]}
    - {function: max, items: ['y[0]', 'y[1]', 'y[2]']}
    - {function: distinct, items: ['y[0]', 'y[1]', 'y[2]']}
    - {function: element, items: ['y[0]', 'y[1]', 'y[2]'], index: k}
    - {function: cell, items: [1, 2, 3, 4], indices: [k, 'y[1]'], shape: [2, 2]}
    - {function: where, condition: {constraint: linear, variables: [a], coefficients: [1], comparison: '>=', constant: 1}, then: 1, otherwise: 2}
    - {function: lookup, arguments: [a], entries: r4, default: 4, name: lambda}
    coefficients: [1, 1, 1, 1, 1, 1, 1]
  comparison: '>'
  right: 0
maximize:
  variables: [a]
  coefficients: [3]
  constant: 1
  tables: [{variables: ['x[0]', a], costs: r5, weight: 2}]
  expression: {function: product, left: e1, right: k}
expressions:
- {id: e1, function: abs, operand: {function: sum, addends: [a, 'x[0]'], coefficients: [1, -1]}}
relations:
  r1: [[0, 1], [1, 2], [2, 0]]
  r2: [[0, 1], [1, 2]]
  r3: [[0, 1, 1], [1, 0, 2], [1, 2, 1]]
  r4: [[-2, 4], [0, 0], [1, 1], [5, 25]]
  r5: [[1, -2, 20]]
