floods:
  taste: {appeal: 0.1, engagement: 0.35}
  details:
    thing: <flood wall|flood barrier|storm drain>
    actor: the river authority
    people: homeowners
    speaker: <flood warden|project engineer>
    field: flood risk
    matter: the flood scheme
    topic: the $town flood scheme
    event: $town <gets go-ahead for|secures money for> new $thing
    figure: $sum $thing to protect $hundreds $town homes
    question: Will a new $thing keep $town dry
    jargon: $town fluvial resilience capital scheme
    quote: <We dread every storm|The water will be back|At last we can sleep>
  opening:
    - A new $thing costing $sum will protect $hundreds homes in $town, the river authority said on
      $day.
    - The town has flooded $few times in twenty years, and some houses on $street can no longer be
      insured. Work will begin once the ground has been surveyed. Farmers downstream want the effect
      on their land to be studied.
    - “$Quote,” <said the $speaker|the $speaker said>.
wildlife:
  taste: {appeal: 0.2, engagement: -0.15}
  details:
    thing: <beavers|red squirrels|ospreys|wildcats>
    actor: the wildlife trust
    people: landowners
    speaker: <reserve warden|ecologist>
    field: conservation
    matter: the release
    topic: the return of $thing to $town
    event: $thing will be <released|reintroduced> near $town
    figure: $few pairs of $thing to be released near $town
    question: Is $town ready to live with $thing
    jargon: $town species translocation licence
    quote: <They were here before us|Nature just needs a chance|I never thought I would see it>
  opening:
    - $Few pairs of $thing will be released near $town, a century after the last were seen there,
      the wildlife trust said on $day.
    - They will be tagged and followed across a reserve of $hundreds acres. The exact site is being
      kept secret. A fund will compensate anyone whose land or stock is harmed.
    - “$Quote,” <said the $speaker|the $speaker said>.
bins:
  taste: {appeal: -0.35, engagement: -0.4}
  details:
    thing: <garden waste|glass|recycling>
    actor: the waste service
    people: householders
    speaker: <waste manager|recycling officer>
    field: waste management
    matter: the new rota
    topic: the $town bin shake-up
    event: $town <switches|moves> to monthly $thing collections
    figure: $town to save $percent with monthly $thing collections
    question: Is one $thing collection a month enough for $town
    jargon: $town kerbside waste stream optimisation
    quote: <Most bins are half empty|Habits can change|Give it a few months>
  opening:
    - $Town will collect $thing only once a month, cutting the cost by $percent, the waste service
      said on $day.
    - Crews found that most bins were less than half full. Large families can ask for a second bin
      at no charge. New calendars will be delivered over the next $few weeks.
    - “$Quote,” <said the $speaker|the $speaker said>.
