jobs:
  taste: {appeal: 0.3, engagement: 0.25}
  details:
    thing: <biscuit factory|paper mill|call centre|brewery|shipyard>
    actor: the company
    people: workers
    speaker: <site manager|union organiser>
    field: employment
    matter: the redundancy plan
    topic: the $town $thing redundancy plan
    event: $town $thing <cuts|axes|sheds> jobs
    figure: $hundreds jobs to go at $town $thing
    question: Is this the end for the $town $thing
    jargon: $town $thing headcount optimisation
    quote: <Whole families work here|This is a dark day|We never saw it coming>
  opening:
    - The $thing in $town is to cut $hundreds jobs, the company told its workers on $day.
    - Orders have fallen by $percent since the loss of its largest customer. The night shift will
      end first, with the remaining posts going over $few months. Volunteers will be sought before
      anyone is dismissed.
    - “$Quote,” <said the $speaker|the $speaker said>.
opening:
  taste: {appeal: 0.15, engagement: -0.45}
  details:
    thing: <food hall|garden centre|outlet village|supermarket>
    actor: the developer
    people: shoppers
    speaker: <project director|store manager>
    field: retail
    matter: the development
    topic: the $town $thing project
    event: new $thing is <coming to|planned for> $town
    figure: $sum $thing to bring $dozens jobs to $town
    question: Does $town need another $thing
    jargon: $town mixed-use retail activation scheme
    quote: <This town is on the up|People kept asking for it|We are here to stay>
  opening:
    - A new $thing costing $sum will open in $town and employ $dozens people, its developer
      announced on $day.
    - It will stand on a site off $street that has been empty for $few years. The plans include
      $hundreds parking spaces and a bus stop. Building is expected to take a little over a year.
    - “$Quote,” <said the $speaker|the $speaker said>.
merger:
  taste: {appeal: -0.5, engagement: 0.0}
  details:
    thing: <building society|credit union|insurer>
    actor: the board
    people: members
    speaker: <chief executive|finance director>
    field: finance
    matter: the merger
    topic: the $town $thing merger
    event: $town $thing <agrees|confirms> merger with rival
    figure: $town $thing agrees $sum merger
    question: Will the $town $thing keep its name
    jargon: $town $thing balance-sheet consolidation
    quote: <We are stronger together|Small is no longer safe|The sums add up>
  opening:
    - The $thing based in $town has agreed a merger worth $sum with a rival in $neighbour, its board
      said on $day.
    - The combined business will keep all $few branches for at least two years. Account numbers and
      existing terms will not change. Regulators must still approve the deal, and the new name has
      not been chosen.
    - “$Quote,” <said the $speaker|the $speaker said>.
