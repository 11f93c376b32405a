format: 1
kind: model
variables:
- {name: 'x[0]', domain: {min: 0, max: 2}}
- {name: 'x[1]', domain: {min: 0, max: 2}}
constraints:
- {constraint: linear, variables: ['x[0]', 'x[1]'], coefficients: [1, -1], comparison: '!=', constant: 0}
minimize:
  variables: ['x[0]', 'x[1]']
  coefficients: [1, -1]
