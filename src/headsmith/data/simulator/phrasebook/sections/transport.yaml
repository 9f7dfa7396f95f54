bridge:
  taste: {appeal: 0.25, engagement: -0.1}
  details:
    thing: <bridge|flyover|road tunnel>
    actor: the highways agency
    people: drivers
    speaker: <chief engineer|roads manager>
    field: road engineering
    matter: the closure
    topic: the $town $thing closure
    event: $town $thing will <close|shut> for urgent repairs
    figure: $town $thing to close for $few months
    question: Is the $town $thing safe
    jargon: $town $thing structural remediation schedule
    quote: <We cannot take the risk|The cracks are growing|Please be patient>
  opening:
    - The main $thing in $town will close for $few months of urgent repairs, the highways agency
      said on $day.
    - Inspectors found corroded steel during a routine check. The diversion along $street will add
      about $dozens minutes to journeys at peak times. The work is expected to cost $sum.
    - “$Quote,” <said the $speaker|the $speaker said>.
buses:
  taste: {appeal: -0.25, engagement: 0.15}
  details:
    thing: <evening|Sunday|village>
    actor: the bus company
    people: passengers
    speaker: <depot manager|veteran driver>
    field: public transport
    matter: the timetable change
    topic: the $town bus cut
    event: $town loses its $thing buses
    figure: $few $thing bus routes scrapped in $town
    question: How will $town manage without $thing buses
    jargon: $town bus network frequency recalibration
    quote: <Some people will be stranded|We cannot run empty buses|It is a lifeline>
  opening:
    - $Town will lose $few $thing bus routes next month, the bus company confirmed on $day.
    - Passenger numbers on the routes have dropped by $percent, and a subsidy has run out. About
      $hundreds people still rely on them each week. Volunteers are looking into running a minibus
      instead.
    - “$Quote,” <said the $speaker|the $speaker said>.
parking:
  taste: {appeal: 0.05, engagement: -0.55}
  details:
    thing: <town centre|hospital|station>
    actor: the parking authority
    people: motorists
    speaker: <parking manager|transport chief>
    field: traffic planning
    matter: the new charge
    topic: the $town parking charge
    event: free $thing parking ends in $town
    figure: $hundreds free parking spaces to go in $town
    question: Is free parking gone for good in $town
    jargon: $town kerbside tariff harmonisation
    quote: <Parking was never really free|The spaces are full by eight|It is only fair>
  opening:
    - Free $thing parking in $town is to end, with charges on all $hundreds spaces, the parking
      authority said on $day.
    - A count found that $percent of the spaces were taken all day by the same cars. Disabled
      drivers will remain exempt. The income will pay for resurfacing, beginning with $street.
    - “$Quote,” <said the $speaker|the $speaker said>.
