tax:
  taste: {appeal: 0.1, engagement: 0.3}
  details:
    thing: <road repairs|social care|children’s services>
    actor: the council
    people: households
    speaker: <council leader|finance chief>
    field: local government
    matter: the tax rise
    topic: the $town tax rise
    event: $town council <raises|puts up> tax to pay for $thing
    figure: $town tax bills to rise by £$dozens a year
    question: Can $town families afford another tax rise
    jargon: $town precept uplift framework
    quote: <We have run out of road|There is nothing left to cut|Nobody wanted this>
  opening:
    - Households in $town will pay £$dozens more a year after the council voted on $day to raise tax
      to pay for $thing.
    - The budget passed by $few votes after a debate that ran past midnight. Officers had warned of
      a gap of $sum. People on the lowest incomes can apply for a discount, but landlords cannot.
    - “$Quote,” <said the $speaker|the $speaker said>.
boundaries:
  taste: {appeal: -0.55, engagement: -0.2}
  details:
    thing: <ward|voting district>
    actor: the electoral office
    people: voters
    speaker: <returning officer|review chair>
    field: elections
    matter: the boundary change
    topic: the $town boundary change
    event: $town <redraws|overhauls> its $thing map
    figure: $hundreds $town voters moved to a new $thing
    question: Does $town need a new $thing map
    jargon: $town electoral parity realignment
    quote: <Every vote should weigh the same|The old map made no sense|This is arithmetic, not politics>
  opening:
    - $Town has redrawn its $thing map, moving $hundreds voters to a different seat, the electoral
      office said on $day.
    - New housing had left the largest seat with $percent more voters than the average. The council
      will lose $few members under the new map. Polling cards will show the change before the next
      election.
    - “$Quote,” <said the $speaker|the $speaker said>.
school:
  taste: {appeal: 0.15, engagement: 0.55}
  details:
    thing: <primary school|nursery|sixth-form college>
    actor: the education board
    people: parents
    speaker: <head teacher|chair of governors>
    field: education
    matter: the closure
    topic: the $town $thing closure
    event: $town $thing will <close|shut> next year
    figure: $hundreds children must move as $town $thing closes
    question: Could the $town $thing have been saved
    jargon: $town education estate rationalisation
    quote: <It breaks my heart|The children come first|We tried everything>
  opening:
    - A $thing on $street in $town will close next year, the education board said on $day, and its
      $hundreds children will have to move.
    - Enrolment has fallen by $percent in a decade, and the roof needs urgent repairs. Every child
      has been promised a place within $few miles. No decision has been made about the building.
    - “$Quote,” <said the $speaker|the $speaker said>.
