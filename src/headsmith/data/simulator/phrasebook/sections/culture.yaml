festival:
  taste: {appeal: 0.05, engagement: -0.5}
  details:
    thing: <jazz|folk|book|film|comedy>
    actor: the festival committee
    people: festival-goers
    speaker: <festival director|founder>
    field: the arts
    matter: the cancellation
    topic: the $town $thing festival cancellation
    event: $town $thing festival is <called off|cancelled>
    figure: $hundreds tickets refunded as $town $thing festival is cancelled
    question: Will the $town $thing festival ever return
    jargon: $town $thing festival programming hiatus
    quote: <The show cannot go on|We are heartbroken|We will be back>
  opening:
    - This year’s $thing festival in $town has been cancelled, and $hundreds tickets will be
      refunded, its committee said on $day.
    - The cost of staging and insurance has risen by $percent, and the main sponsor has withdrawn.
      Some performers have offered to appear in pubs on $street instead. The committee hopes to
      return next year.
    - “$Quote,” <said the $speaker|the $speaker said>.
museum:
  taste: {appeal: -0.2, engagement: 0.45}
  details:
    thing: <Roman coins|medieval letters|Viking brooches>
    actor: the museum
    people: visitors
    speaker: <curator|county archaeologist>
    field: heritage
    matter: the purchase
    topic: the $town museum purchase
    event: $town museum <buys|secures> hoard of $thing
    figure: $dozens $thing go to $town museum
    question: Who hid the $thing of $town
    jargon: $town museum collections accession
    quote: <My hands were shaking|They belong here|It rewrites our history>
  opening:
    - The museum in $town has bought a hoard of $dozens $thing that builders found under a floor on
      $street, it said on $day.
    - Nobody knows who hid them, or why the owner never came back. An appeal raised $percent of the
      price, and a grant covered the rest. They will go on show after $few months of conservation.
    - “$Quote,” <said the $speaker|the $speaker said>.
library:
  taste: {appeal: -0.45, engagement: 0.1}
  details:
    thing: <library|art gallery|archive>
    actor: the arts service
    people: regular visitors
    speaker: <head of service|long-serving volunteer>
    field: cultural policy
    matter: the change of hours
    topic: the $town $thing shake-up
    event: $town $thing will <open late|stay open later> on weekdays
    figure: $town $thing adds $few hours a week
    question: Will late opening bring $town back to its $thing
    jargon: $town $thing access provision review
    quote: <Our doors should be open|People work during the day|This place is for everyone>
  opening:
    - The $thing in $town will stay open late on weekdays, adding $few hours a week, the arts
      service said on $day.
    - Visits rose by $percent during a short trial, mostly among students and people in full-time
      work. Volunteers will help to staff the desk. The building will open later on Saturdays to
      cover the cost.
    - “$Quote,” <said the $speaker|the $speaker said>.
