# Paragraphs that suit any plot. A body takes some of them, and keeps them in this order.
- Talk of $matter <began|first surfaced> <last spring|last autumn|more than a year ago>, but little
  was said in public at the time. Most $people <heard the details|learned of it> only this week,
  when a notice went up on $street.
- Papers <released|published> on $day show that $actor <weighed|looked at> <three|four|five> options
  before settling on this one. The others were judged <too slow|too costly|too risky>, although the
  papers do not say how that conclusion was reached.
- A spokesperson for $actor said that $matter had been <considered with great care|discussed at
  length>. “We know how much this matters to people in $town, and we will <keep them informed at
  every stage|answer every question that we can>,” the spokesperson said.
- Opinion among $people is <divided|far from settled>. Some of those who spoke to this newspaper
  said that they had <expected|seen the need for> something of the kind for years, while others
  wanted to know why they had not been asked first.
- “<I found out from a neighbour|I heard about it at the bus stop|My sister rang to tell me>,” said
  one <woman|man> who has lived in $town for <12..45> years. “Whatever you think of $matter, that is
  no way to learn about something so important.”
- On $street, $matter was the main subject of conversation <all morning|by lunchtime>. The owner of
  a <café|bakery|newsagent> there said that customers had talked of little else, and that no two of
  them seemed to agree about it.
- An informal survey of <150..600> $people found that <52..78>% wanted more information before
  making up their minds. <Younger|Older> people were the most likely to say that they had followed
  the story closely from the beginning.
- Something similar happened in $neighbour <two|three|four> years ago. People there say that the
  first few months were <confusing|unsettled>, but that the effects turned out to be <smaller|slower
  to arrive> than either supporters or critics had predicted.
- The comparison with other towns only goes so far. $Town has <grown|changed> faster than most of
  the region over the past decade, and its population is <younger|older|more scattered>, which makes
  the effects of $matter harder to forecast.
- A <lecturer|professor|researcher> who studies $field said that the case was <not unusual|being
  watched closely elsewhere>. “The announcement is the easy part. What counts is whether anyone is
  still paying attention <a year|two years> from now.”
- Research on $field offers few firm answers. A review of <14..60> comparable cases found that
  results depended <mostly|above all> on local circumstances, and that early estimates were wrong
  about as often as they were right.
- Money is <part of the story|never far from the discussion>. Accounts show that running costs at
  $actor have risen by <6..19>% in three years, while income has <barely moved|failed to keep pace>,
  leaving little room for mistakes.
- Critics say that $actor has not shown its working. They have asked for the <figures|advice> behind
  $matter to be published in full, and say that they will <keep asking|make a formal request> if
  nothing appears within a month.
- Supporters reply that doing nothing would have carried risks of its own. “<Somebody had to make a
  decision|This could not be put off for ever>,” one said. “People may argue about the details, but
  I have yet to hear a better idea.”
- Not everyone at $actor was <convinced|in favour>, according to two people familiar with the
  discussions. They described a <long|tense> meeting at which the timing of $matter was questioned
  more than once. Both asked not to be named.
- The member of parliament for $town has <written to|asked to meet> $actor. In a short statement,
  the MP said that $people deserved <clear answers|a proper timetable>, and promised to raise the
  subject with ministers if that proved necessary.
- Online, the news drew <200..900> comments within <a few hours|a day>. Many came from people who
  had moved away from $town but still follow its affairs, and moderators of one local group
  <briefly closed the thread|appealed for good manners>.
- A group of $people has begun meeting in a <church hall|room above a shop> to follow developments.
  Its organiser said that the group had not taken a side on $matter, and that its first job was to
  separate fact from rumour.
- Some claims going round the town are <wrong|unfounded>. There is no evidence that $matter was
  settled in secret years ago, and $actor says that a <letter|message> which suggests otherwise did
  not come from any of its staff.
- Local traders are <watching closely|reserving judgement>. The chamber of commerce said that almost
  anything which affects $people reaches the high street sooner or later, and that it would ask its
  members for their views on $matter.
- A local historian pointed out that $town has had such debates before. “You can find much the same
  letters in the newspapers of the <1920s|1950s|1970s>,” the historian said. “The names change, but
  the arguments hardly do.”
- Relations between $actor and $people have <not always been easy|had their ups and downs>. An
  independent report <two|three> years ago praised the commitment of staff, but found that
  decisions were often <poorly explained|announced too late>.
- The national picture is <mixed|uneven>. Official statistics on $field show wide differences from
  one region to the next, with $town close to the middle on most measures. The next set of figures
  is due <later this year|in a few months>.
- A lawyer with experience of $field said that a legal challenge was <unlikely to succeed|possible
  but expensive>. The courts would look only at whether $actor had followed the proper steps, and
  not at whether the decision was wise.
- Staff at $actor were briefed <an hour|shortly> before the announcement. One said that colleagues
  had many practical questions about $matter, and that managers had been <frank|open> about which of
  them could not yet be answered.
- Several things remain unclear, including how the results will be measured and who will check them.
  Asked whether $matter could be <reconsidered|revisited> if circumstances changed, $actor said that
  it would not <speculate|comment on possibilities>.
- A public meeting about $matter will be held at the <town hall|community centre> next <week|month>.
  Organisers expect more than <80..300> people to attend, and have asked for questions to be sent in
  advance so that similar ones can be grouped.
- For now, $people are being advised to <watch for further announcements|check official notices>.
  $Actor has promised an update on $matter within <four|six|ten> weeks, and a fuller report once the
  first results are known.
