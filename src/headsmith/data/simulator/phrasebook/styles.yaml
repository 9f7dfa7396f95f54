# Ways to word any story. `taste` holds until the drift, and `later_taste` after it.
plain:
  taste: {appeal: -0.1, engagement: 0.15}
  later_taste: {appeal: 0.35, engagement: 0.15}
  headlines:
    - $Event
    - $Event after <weeks|months> of <speculation|rumours>
    - $Event <despite doubts|following review|in surprise move>
question:
  taste: {appeal: 0.1, engagement: -0.2}
  later_taste: {appeal: -0.3, engagement: 0.2}
  headlines:
    - $Question?
    - Is $topic <a mistake|the right call|a sign of things to come>?
    - <Who gains from|What comes after|Who asked for> $topic?
number:
  taste: {appeal: 0.3, engagement: -0.1}
  later_taste: {appeal: -0.25, engagement: -0.3}
  headlines:
    - $Figure
    - <3..9> <things to know about|takeaways from|facts about> $topic
    - $Topic in <4..9> numbers
teaser:
  taste: {appeal: 0.55, engagement: -0.95}
  later_taste: {appeal: -0.5, engagement: -0.7}
  headlines:
    - You <won’t believe|will never guess> what <is behind|led to> $topic
    - The <one detail|surprising twist|awkward fact> everyone missed in $topic
    - This is what nobody is telling $people about $topic
    - $Event – and <that’s not all|you’ll want to see why|then it gets strange>
quotation:
  taste: {appeal: 0.2, engagement: 0.45}
  later_taste: {appeal: -0.1, engagement: -0.3}
  headlines:
    - "‘$Quote’: $event"
    - ‘$Quote,’ says $speaker <after|amid> $topic
    - "$Speaker on $topic: ‘$Quote’"
explainer:
  taste: {appeal: -0.35, engagement: 0.85}
  later_taste: {appeal: 0.55, engagement: 0.6}
  headlines:
    - $Topic, explained
    - <How|Why> $topic came about, and what happens next
    - <Understanding|Making sense of|A guide to> $topic
    - The <background to|reasoning behind> $topic
label:
  taste: {appeal: -0.15, engagement: -0.35}
  later_taste: {appeal: 0.3, engagement: 0.3}
  headlines:
    - "<Update|Latest|Confirmed|In brief>: $event"
    - "$Section: $event"
jargon:
  taste: {appeal: -0.65, engagement: -0.4}
  later_taste: {appeal: -0.3, engagement: -0.4}
  headlines:
    - $Jargon <approved|ratified|signed off>
    - $Jargon <enters|moves to> <implementation|delivery> phase
    - Stakeholders <briefed on|notified of> $jargon
personal:
  taste: {appeal: 0.3, engagement: 0.55}
  later_taste: {appeal: 0.1, engagement: -0.1}
  headlines:
    - What $topic means for <you|your family|your area>
    - How $topic <could|will> affect you
    - <Your|All your> questions about $topic, answered
alarm:
  taste: {appeal: 0.35, engagement: -0.4}
  later_taste: {appeal: -0.4, engagement: -0.1}
  headlines:
    - <Shock|Uproar|Storm|Row erupts> as $event
    - $People <stunned|left reeling|caught off guard> by $topic
