format: 1
solution: {Hall/A1: Bo, Hall/A2: Ann Lee (Ash), Hall/B1: Zoë, Loft/B2: Ann Lee (Oak), Ring/1: '007', Dining/Top.2: =Ed, Dining/Oak.1: Child, Dining/Oak.2: Child, Lab/w: Gus +1}
pinned: [Hall/A1, Dining/Top.2]
