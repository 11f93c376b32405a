format: 1
solution: {x: 0, y: 1, z: 3}
