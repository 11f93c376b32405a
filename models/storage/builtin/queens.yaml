# One queen in each row and column, no two on a diagonal.
format: 1
kind: queens
n: 8
attacks: [diagonal]
