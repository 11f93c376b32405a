format: 1
kind: seating
layout:
  map: |
    ff#f
    ..#.
guests: {file: classroom.csv, lists: [clubs]}
rules:
  - {rule: place, who: {needs: front}, at: {region: f}, not_at: A4}
  - {rule: share, traits: clubs, via: [adjacent, {within: 1.5}]}
  - {rule: differ, traits: [team], weight: 2}
  - {rule: apart, who: No, others: [007], via: row}
  - {rule: together, who: {team: red}, via: around}
  - {rule: near, who: NA, others: {team: red}, max: 1}
  - {rule: quota, per: row, min: 2}
  - {rule: affinity, pairs: friends.csv}
