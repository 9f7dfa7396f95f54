# Each has its plots in sections/. Weights say how often they are told, before and after the drift.
sections:
  politics: {weight: 4, later_weight: 1}
  business: {weight: 3, later_weight: 1}
  crime: {weight: 3, later_weight: 1}
  sport: {weight: 3, later_weight: 1}
  transport: {weight: 2, later_weight: 2}
  culture: {weight: 2, later_weight: 3}
  health: {weight: 1.5, later_weight: 5}
  environment: {weight: 1, later_weight: 5}

# The size of the audience in each hour from midnight, UTC.
rhythm: [3, 2, 1, 1, 2, 4, 8, 12, 12, 10, 9, 10, 12, 11, 9, 9, 10, 11, 11, 12, 13, 12, 9, 5]

browsers:
  - Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36
  - Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Mobile Safari/537.36
  - Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1
  - Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Safari/605.1.15
  - Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:133.0) Gecko/20100101 Firefox/133.0

crawlers:
  - Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)
  - Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)
  - Mozilla/5.0 (compatible; AhrefsBot/7.0; +http://ahrefs.com/robot/)
  - facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)
