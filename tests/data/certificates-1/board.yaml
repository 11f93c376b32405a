format: 1
kind: queens
n: 3
attacks: [diagonal]
