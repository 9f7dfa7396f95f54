ward:
  taste: {appeal: 0.35, engagement: 0.6}
  details:
    thing: <maternity|emergency|children’s|stroke>
    actor: the hospital trust
    people: patients
    speaker: <senior nurse|medical director>
    field: health care
    matter: the overnight closure
    topic: the $town $thing unit closure
    event: $town hospital will <close|shut> $thing unit at night
    figure: $dozens unfilled posts close $town $thing unit at night
    question: Where will $town’s $thing patients go at night
    jargon: $town acute care pathway reconfiguration
    quote: <Minutes matter|We do not have the staff|Safety has to come first>
  opening:
    - The $thing unit at $town hospital will close at night because $dozens posts are unfilled, the
      hospital trust said on $day.
    - Ambulances will go to $neighbour instead, a journey of about half an hour. The unit saw
      $hundreds patients overnight last year. Managers say that it will reopen fully once enough
      staff have been hired.
    - “$Quote,” <said the $speaker|the $speaker said>.
screening:
  taste: {appeal: -0.1, engagement: 0.3}
  details:
    thing: <diabetes|heart|skin cancer|hearing>
    actor: the health board
    people: patients
    speaker: <family doctor|public health director>
    field: preventive medicine
    matter: the screening programme
    topic: the $town $thing screening drive
    event: $town <offers|launches> free $thing checks
    figure: $hundreds free $thing checks on offer in $town
    question: Should everyone in $town get a $thing check
    jargon: $town $thing early detection pathway
    quote: <Ten minutes could change your life|Do not wait for symptoms|We are finding it too late>
  opening:
    - People over fifty in $town will be offered $hundreds free $thing checks, the health board
      announced on $day.
    - A van will be parked on $street for $few weeks, and no appointment is needed. In a pilot,
      $percent of those tested were referred to a doctor. Results will be sent by post.
    - “$Quote,” <said the $speaker|the $speaker said>.
dentist:
  taste: {appeal: 0.1, engagement: -0.1}
  details:
    thing: <dental practice|pharmacy|eye clinic>
    actor: the health partnership
    people: patients
    speaker: <practice manager|lead clinician>
    field: primary care
    matter: the relocation
    topic: the $town $thing relocation
    event: last $thing in $town <moves away|packs up>
    figure: $hundreds patients affected as $town’s last $thing leaves
    question: Why can’t $town keep its $thing
    jargon: $town primary care footprint consolidation
    quote: <We could not find anyone|I worry about the elderly|The rent finished us>
  opening:
    - The last $thing in $town is moving to $neighbour, affecting $hundreds patients, the health
      partnership said on $day.
    - Its rent on $street has risen by $percent, and a vacancy has drawn no applicants in $few
      months. Records will be transferred automatically. Home visits will be offered to those who
      cannot travel.
    - “$Quote,” <said the $speaker|the $speaker said>.
