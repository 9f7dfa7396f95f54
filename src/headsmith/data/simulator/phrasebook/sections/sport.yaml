coach:
  taste: {appeal: 0.45, engagement: -0.5}
  details:
    thing: <Rovers|United|Athletic|Wanderers>
    actor: the club
    people: fans
    speaker: <club captain|club chair>
    field: sports management
    matter: the dismissal
    topic: the $town $thing sacking
    event: $town $thing <sack|dismiss|part with> head coach
    figure: $town $thing sack coach after $few straight defeats
    question: Who will take over at $town $thing
    jargon: $town $thing technical leadership transition
    quote: <Results were not good enough|We all share the blame|It had to happen>
  opening:
    - $Town $thing dismissed their head coach on $day after $few defeats in a row.
    - The side has slipped into the relegation places despite spending $sum on players. The youth
      coach will take charge of the next match, away to $neighbour. A permanent successor is
      expected within a month.
    - “$Quote,” <said the $speaker|the $speaker said>.
tickets:
  taste: {appeal: 0.0, engagement: -0.3}
  details:
    thing: <rugby|cricket|ice hockey|basketball>
    actor: the club
    people: supporters
    speaker: <club secretary|commercial director>
    field: sports finance
    matter: the price rise
    topic: the $town $thing ticket price rise
    event: $town $thing club <raises|puts up> ticket prices
    figure: $town $thing tickets up by $percent
    question: Are $town $thing fans being priced out
    jargon: $town $thing matchday yield strategy
    quote: <We have bills to pay too|Loyalty cuts both ways|It was this or sell players>
  opening:
    - Tickets to watch $thing in $town will cost $percent more next season, the club announced on
      $day.
    - It is the first increase in $few years, and follows a sharp rise in energy and travel costs.
      Children’s prices are frozen. The $hundreds season-ticket holders will be allowed to pay in
      instalments.
    - “$Quote,” <said the $speaker|the $speaker said>.
facility:
  taste: {appeal: -0.3, engagement: -0.1}
  details:
    thing: <swimming pool|running track|skate park|climbing wall>
    actor: the leisure trust
    people: local athletes
    speaker: <youth coach|centre manager>
    field: community sport
    matter: the rebuild
    topic: the $town $thing rebuild
    event: $town $thing will be <rebuilt|replaced>
    figure: $sum set aside to rebuild $town $thing
    question: Is a new $thing worth it for $town
    jargon: $town leisure asset renewal programme
    quote: <Champions start here|We have waited years for this|The old one was falling apart>
  opening:
    - The $thing in $town is to be rebuilt at a cost of $sum, the leisure trust said on $day.
    - About $hundreds people use it each week, although parts have been fenced off since a safety
      inspection. Clubs will train in $neighbour during the work, which should take $few months.
    - “$Quote,” <said the $speaker|the $speaker said>.
