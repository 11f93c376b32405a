format: 1
kind: model
variables:
- {name: 'x[0]', domain: {min: 0, max: 2}}
- {name: 'x[1]', domain: {min: 0, max: 2}}
- {name: 'x[2]', domain: {min: 0, max: 2}}
- {name: 'x[3]', domain: {min: 0, max: 2}}
constraints:
- {constraint: all_different, variables: ['x[0]', 'x[1]', 'x[2]', 'x[3]']}
