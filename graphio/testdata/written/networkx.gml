graph [
  directed 1
  node [
    id 0
    label "Anzelma"
  ]
  node [
    id 1
    label "Eponine"
  ]
  node [
    id 2
    label "MmeThenardier"
  ]
  node [
    id 3
    label "Thenardier"
  ]
  node [
    id 4
    label "Babet"
  ]
  node [
    id 5
    label "Brujon"
  ]
  node [
    id 6
    label "Claquesous"
  ]
  node [
    id 7
    label "Gavroche"
  ]
  node [
    id 8
    label "Gueulemer"
  ]
  node [
    id 9
    label "Javert"
  ]
  node [
    id 10
    label "Montparnasse"
  ]
  node [
    id 11
    label "007"
  ]
  node [
    id 12
    label "7"
  ]
  node [
    id 13
    label "Zo&#235;"
  ]
  node [
    id 14
    label "Doe, &#34;J&#34;"
  ]
  edge [
    source 0
    target 1
    weight 0.25
    time "2024-01-02 09:30:00"
  ]
  edge [
    source 0
    target 2
    weight 0.5
    time "2024-01-03 10:30:00"
  ]
  edge [
    source 0
    target 3
    weight 0.75
    time "2024-01-04 11:30:00"
  ]
  edge [
    source 4
    target 5
    weight 1.0
    time "2024-01-05 12:30:00"
  ]
  edge [
    source 4
    target 6
    weight 1.25
    time "2024-01-06 13:30:00"
  ]
  edge [
    source 4
    target 1
    weight 1.5
    time "2024-01-07 14:30:00"
  ]
  edge [
    source 4
    target 7
    weight 1.75
    time "2024-01-08 15:30:00"
  ]
  edge [
    source 4
    target 8
    weight 2.0
    time "2024-01-09 16:30:00"
  ]
  edge [
    source 4
    target 9
    weight 2.25
    time "2024-01-10 17:30:00"
  ]
  edge [
    source 4
    target 2
    weight 2.5
    time "2024-01-11 18:30:00"
  ]
  edge [
    source 4
    target 10
    weight 2.75
    time "2024-01-12 19:30:00"
  ]
  edge [
    source 4
    target 3
    weight 3.0
    time "2024-01-13 20:30:00"
  ]
  edge [
    source 11
    target 12
    weight 3.25
    time "2024-01-14 21:30:00"
  ]
  edge [
    source 13
    target 14
    weight 3.5
    time "2024-01-15 22:30:00"
  ]
]
