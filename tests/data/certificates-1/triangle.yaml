format: 1
kind: model
variables:
- {name: a, domain: {min: 1, max: 7}}
- {name: b, domain: {min: 1, max: 7}}
- {name: c, domain: {min: 1, max: 7}}
constraints:
- {constraint: comparison, left: {function: sum, addends: [{function: product, left: a, right: a}, {function: product, left: b, right: b}], coefficients: [1, 1]}, comparison: ==, right: {function: product, left: c, right: c}}
maximize:
  variables: [a, b, c]
  coefficients: [1, 1, 1]
