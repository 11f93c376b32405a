format: 1
kind: queens
n: 4
attacks: [diagonal]
