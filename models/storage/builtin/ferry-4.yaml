# The ferry, level 4: four rows of 4, staggered. Neighbours must share a trait.
format: 1
kind: seating
layout: {grid: [4, 4], stagger: true}
guests:
  - {name: Z1, hair: bald tuft, eyes: sunglasses, nose: blue, feet: bicycle}
  - {name: Z2, hair: bald tuft, eyes: sleepy, nose: orange, feet: propeller}
  - {name: Z3, hair: bowl cut, eyes: normal, nose: green, feet: spring}
  - {name: Z4, hair: green hat, eyes: glasses, nose: red, feet: pink shoes}
  - {name: Z5, hair: bald tuft, eyes: sleepy, nose: purple, feet: pink shoes}
  - {name: Z6, hair: bowl cut, eyes: normal, nose: orange, feet: spring}
  - {name: Z7, hair: green hat, eyes: sleepy, nose: green, feet: propeller}
  - {name: Z8, hair: bowl cut, eyes: normal, nose: purple, feet: spring}
  - {name: Z9, hair: bald tuft, eyes: normal, nose: blue, feet: spring}
  - {name: Z10, hair: ponytail, eyes: sleepy, nose: red, feet: bicycle}
  - {name: Z11, hair: green hat, eyes: sleepy, nose: purple, feet: pink shoes}
  - {name: Z12, hair: bald tuft, eyes: sunglasses, nose: blue, feet: pink shoes}
  - {name: Z13, hair: bald tuft, eyes: glasses, nose: green, feet: roller skates}
  - {name: Z14, hair: green hat, eyes: cyclops, nose: purple, feet: bicycle}
  - {name: Z15, hair: ponytail, eyes: cyclops, nose: green, feet: roller skates}
  - {name: Z16, hair: ponytail, eyes: sunglasses, nose: purple, feet: bicycle}
rules:
  - {rule: share}
