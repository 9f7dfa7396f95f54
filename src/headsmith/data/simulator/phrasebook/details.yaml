# Drawn once for every story, so that its headlines and its body agree. Each plot adds its own:
#   actor, people, speaker, field   who decided, whom it touches, who is quoted, what experts study
#   matter, topic                   the affair in a word or two, and in full with the town
#   event, figure, question, jargon the story as a headline; quote, what the speaker said
town: "<Alder|Bram|Brindle|Carrow|Cinder|Corven|Dapple|Drummel|Elber|Ember|Fallow|Fennel|Garrow|\
  Glimmer|Hallow|Harrel|Isken|Jessa|Kestrel|Larken|Lorri|Marrow|Merrin|Nettle|Norrel|Orren|Osier|\
  Pellam|Quince|Quillen|Rooken|Sallow|Sorrel|Tansy|Thessel|Ulver|Varren|Wender|Yarrel|Zennet>\
  <bourne|bridge|bury|by|combe|dale|fold|gate|haven|holm|hurst|mere|minster|mouth|port|stead|\
  stoke|thorpe|vale|wick>"
neighbour: <North|South|East|West|Upper|Little> <Avering|Belcott|Crandle|Dunmarsh|Ellory|Frayne>
street: <Mill|Station|Chapel|Orchard|Market|Bridge|Castle|Foundry|Harbour|Meadow> <Street|Road|Lane>
day: <Monday|Tuesday|Wednesday|Thursday|Friday>
few: <three|four|five|six|seven|eight|nine>
dozens: <24..95>
hundreds: <120..950>
percent: <11..45>%
sum: £<2..40>m
