format: 1
kind: model
variables:
  - {name: x, domain: {min: 0, max: 3}}
  - {name: y, domain: [0, 1, 3]}
  - {name: z, domain: {min: 0, max: 3}}
  - {name: zeros, domain: [0, 1], helper: true}
constraints:
  - {constraint: all_different, variables: [x, y, z], offsets: [0, 0, 1], exempt: [0]}
  - {constraint: table, variables: [x, y], relation: steps}
  - {constraint: count, variables: [x, y, z], values: [0], total: zeros}
  - {constraint: linear, variables: [x, z], coefficients: [1, 1], comparison: "<=", constant: 4}
  - {constraint: connected, variables: [x, y, z], edges: [[0, 1], [1, 2]], values: [1, 3], max: 3}
maximize:
  variables: [z]
  coefficients: [2]
  tables: [{variables: [y], costs: [[1, 5], [3, 1]]}]
relations:
  steps: [[0, 1], [1, 3], [2, 3], [3, 0]]
