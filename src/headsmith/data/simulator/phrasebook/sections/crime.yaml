patrols:
  taste: {appeal: 0.45, engagement: -0.25}
  details:
    thing: <burglaries|car thefts|phone snatches|break-ins>
    actor: the police force
    people: residents
    speaker: <chief inspector|patrol sergeant>
    field: policing
    matter: the crackdown
    topic: the $town crackdown on $thing
    event: $town police <launch|begin> night patrols to stop $thing
    figure: $dozens $thing in a month prompt $town crackdown
    question: Can night patrols stop the $thing in $town
    jargon: $town acquisitive crime reduction protocol
    quote: <We know who you are|Lock your doors|Enough is enough>
  opening:
    - Police in $town began night patrols on $day after $dozens $thing were reported in a single
      month.
    - Most happened within a short walk of $street. Detectives believe that one group is
      responsible, and have arrested $few people so far. Nobody has been charged, and officers are
      appealing for camera footage.
    - “$Quote,” <said the $speaker|the $speaker said>.
fraud:
  taste: {appeal: 0.5, engagement: 0.5}
  details:
    thing: <charity|housing trust|pension fund>
    actor: the fraud office
    people: residents
    speaker: <lead investigator|former auditor>
    field: financial crime
    matter: the inquiry
    topic: the $town $thing fraud inquiry
    event: fraud inquiry <opens into|targets> $town $thing
    figure: $sum missing from $town $thing
    question: Where did the $town $thing’s money go
    jargon: $town $thing forensic compliance audit
    quote: <The money simply vanished|Somebody knew|We will follow every penny>
  opening:
    - The fraud office opened an inquiry on $day into the alleged disappearance of $sum from a
      $thing in $town.
    - A junior clerk raised the alarm after noticing $dozens payments to a supplier that did not
      appear to exist. Investigators have taken computers from an office on $street. The trustees
      deny any wrongdoing.
    - “$Quote,” <said the $speaker|the $speaker said>.
court:
  taste: {appeal: -0.3, engagement: 0.05}
  details:
    thing: <magistrates’ court|family court|coroner’s court>
    actor: the court service
    people: witnesses
    speaker: <senior clerk|local solicitor>
    field: justice
    matter: the move
    topic: the $town court move
    event: $town $thing will move hearings <online|out of town>
    figure: $hundreds cases waiting as $town court moves hearings
    question: Will moving hearings clear the $town court backlog
    jargon: $town judicial caseload migration
    quote: <People have waited long enough|The system is creaking|Delay helps nobody>
  opening:
    - The $thing in $town will move most hearings out of its building to help clear $hundreds
      waiting cases, the court service said on $day.
    - The average wait has reached $few months, and two hearing rooms are unusable because of leaks.
      Urgent cases will still be heard on $street. Witnesses will be able to claim their extra
      costs.
    - “$Quote,” <said the $speaker|the $speaker said>.
