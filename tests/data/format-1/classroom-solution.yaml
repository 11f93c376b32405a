format: 1
solution: {A1: 'No', A2: NA, B1: '007', B4: Ayşe}
