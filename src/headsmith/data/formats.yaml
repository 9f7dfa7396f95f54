# The fields are explained in formats.py. A file is in the first format of its table that fits.

# Articles

- name: wordpress-rest
  table: articles
  signature: [date_gmt, title, link|content]
  columns: {article_id: id, url: link, kind: type}
  parts:
    status: ${status}
    type: ${type}
    password: ${password}
  computed:
    headline: html_text(rendered(${title}))
    body: html_text(rendered(${content}))
    published_at: value_of(${date_gmt}) || ' UTC'
  skipped: &wordpress
    not published: lower(value_of(status)) <> 'publish'
    password-protected: password <> '' OR (try_cast(${content} AS JSON) ->> 'protected') = 'true'
    not a post: >-
      regexp_full_match(type, 'attachment|page|nav_menu_item|revision|custom_css'
      || '|customize_changeset|oembed_cache|user_request|feedback|(wp|wpcf7|acf|elementor)[-_].*')

- name: wordpress-export
  table: articles
  signature: ["wp:post_id"]
  columns: {article_id: "wp:post_id", url: link, section: "category[category]", kind: "wp:post_type"}
  parts:
    status: ${wp:status}
    type: ${wp:post_type}
    password: ${wp:post_password}
  computed:
    headline: html_text(${title})
    body: >-
      html_text(regexp_replace(${content:encoded},
      '(?s)\[(caption|embed)\b.*?\[/(caption|embed)\]|\[/?(gallery|audio|video|playlist)\b[^\]]*\]',
      '', 'g'))
    published_at: coalesce(value_of(${wp:post_date_gmt}) || ' UTC', ${wp:post_date})
  skipped: *wordpress

- name: atom
  table: articles
  suffixes: [.xml, .rss, .atom]
  signature: [id, title, updated]
  columns: {section: category, published_at: published}
  computed:
    url: coalesce(${link[alternate]}, ${link})
    headline: html_text(${title})
    body: unless_teaser(html_text(${content}))
  skipped:
    not published: regexp_matches(${app:control}, 'draft[^>]*>\s*yes')

- name: rss
  table: articles
  suffixes: [.xml, .rss, .atom]
  signature: [title, link|guid]
  columns: {section: category}
  computed:
    url: coalesce(value_of(${link}), ${guid})
    headline: html_text(${title})
    # `description` is a teaser, whose length is not the article's.
    body: unless_teaser(html_text(${content:encoded}))
    published_at: coalesce(mail_time(${pubDate}), ${dc:date})
  skipped:
    password-protected: contains(${content:encoded}, 'action=postpass')

- name: headsmith
  table: articles
  skipped:
    not published: >-
      regexp_full_match(lower(text_of(${status|post_status})),
      '(auto-)?draft|pending|private|future|scheduled|trash|deleted|unpublished|inherit')
    password-protected: value_of(${password|post_password}) IS NOT NULL

# Clicks

- name: ga4-bigquery
  table: clicks
  signature: [event_timestamp, event_name, event_params]
  columns: {timestamp: event_timestamp}
  parts:
    params: >-
      json_transform(try_cast(${event_params} AS JSON), '[{"key": "VARCHAR", "value":
      {"string_value": "VARCHAR", "int_value": "VARCHAR", "double_value": "VARCHAR"}}]')
    engaged: try_cast(ga4_param(params, 'engagement_time_msec') AS DOUBLE) / 1000
  computed:
    session_id: value_of(${user_pseudo_id}) || '.' || ga4_param(params, 'ga_session_id')
    url: ga4_param(params, 'page_location')
    # Any event may carry the time since the one before it.
    engaged_seconds: if(engaged > 0, engaged, NULL)
    is_ping: trim(${event_name}) <> 'page_view'
  skipped:
    neither a page view nor time on a page: >-
      trim(${event_name}) IS DISTINCT FROM 'page_view' AND NOT coalesce(engaged > 0, false)

- name: snowplow
  table: clicks
  signature: [line]
  line: '(?:[^\t\n]*\t){3}\d{4}-\d\d-\d\d (?:[^\t\n]*\t){127}'
  parts:
    fields: string_split(${line}, chr(9))
  computed:
    timestamp: coalesce(nullif(fields[125], ''), fields[4]) || ' UTC'
    session_id: coalesce(nullif(fields[124], ''), fields[16])
    url: fields[30]
    user_agent: fields[78]
    is_ping: trim(fields[6]) = 'page_ping'
  event: fields[7]
  skipped:
    not an enriched event: len(fields) < 131 OR fields[6] = 'event'
    neither a page view nor time on a page: trim(fields[6]) NOT IN ('page_view', 'page_ping')
  dropped: &resent
    # A tracker that gets no answer sends again, a little later by the collector's clock.
    repeated in this import: >-
      event IS NOT NULL
      AND row_number() OVER (PARTITION BY event, session, url, is_ping ORDER BY timestamp) > 1

- name: snowplow-table
  table: clicks
  signature: [event, page_url, derived_tstamp, domain_sessionid]
  columns: {session_id: domain_sessionid, url: page_url, user_agent: useragent}
  computed:
    timestamp: regexp_replace(${derived_tstamp}, '([ T][\d:.]+)$', '\1Z')
    is_ping: trim(${event}) = 'page_ping'
  event: ${event_id}
  skipped:
    neither a page view nor time on a page: coalesce(trim(${event}), '') NOT IN ('page_view', 'page_ping')
  dropped: *resent

- name: combined-log
  table: clicks
  signature: [line]
  line: '\S+ (?:\S+ ){2,3}\[\d\d/\w{3}/\d{4}:.{14}\] ".*" \d{3} \S+ ".*" "'
  parts:
    request: >-
      regexp_extract(${line}, '(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+)[^"]*" (\d+) \S+ '
      || '"(?:[^"\\]|\\.)*" "((?:[^"\\]|\\.)*)"(?: "([\da-fA-F.:]+)[^"]*")?',
      ['address', 'time', 'method', 'target', 'status', 'agent', 'forwarded_for'])
  computed:
    timestamp: >-
      coalesce(epoch_us(try_strptime(request.time, '%d/%b/%Y:%H:%M:%S %z'))::VARCHAR, request.time)
    # Behind a proxy, every request comes from the proxy's address.
    session_id: coalesce(nullif(request.forwarded_for, ''), request.address) || ' ' || request.agent
    # Servers log a byte outside ASCII as \xC3.
    url: replace(regexp_replace(request.target, '^/+', '/'), '\x', '%')
    user_agent: request.agent
  skipped:
    not a request: coalesce(request.status, '') = ''
    not a GET request: request.method <> 'GET'
    an error or a redirect: request.status NOT IN ('200', '304')
    # Left in, each of these would end the view of the page that asked for it.
    not a page: >-
      regexp_matches(lower(split_part(request.target, '?', 1)),
      '\.(css|m?js|json|map|xml|txt|ico|png|jpe?g|gif|svg|webp|avif|woff2?|[ot]tf|eot|mp[34]|webm'
      || '|m3u8|pdf|zip|webmanifest)$|/(feed|rss)/?$'
      || '|^/(api|graphql|wp-json|wp-admin|wp-content|_next|cdn-cgi|static|assets)(/|$)')

# Totals

- name: ga4-report
  table: totals
  signature:
    - "Page path and screen class|Page path + query string|Page title and screen class|\
      Page title and screen name|Page path|Page title|Page location"
    - Views
  columns:
    url: Page path and screen class|Page path + query string|Page path|Page location
    headline: Page title and screen class|Page title and screen name|Page title
    clicks: Views
    users: Active users|Users
    seconds_per_user: Average engagement time per active user|Average engagement time
  parts:
    days: >-
      regexp_extract_all(regexp_extract(${#},
      '(?is)start date: \d{8}.*?end date: \d{8}|\b\d{8}-\d{8}\b'), '\d{8}')
  computed:
    period_start: coalesce(${Date}, days[1])
    period_end: coalesce(${Date}, days[2])
  # What a report is broken down by stands to the left of its figures.
  event: ${<Views}
  extra: {users: COUNT, seconds_per_user: SECONDS}
  derived:
    mean_read_seconds: seconds_per_user * users / nullif(clicks, 0)
  refused:
    ? |-
      the page is listed again with other figures, as in a report that compares dates or audiences.
      Remove the comparison, and export the report again.
    : >-
      clicks <> first(clicks) OVER (PARTITION BY event, url, headline, period_start ORDER BY position)

- name: matomo
  table: totals
  signature: [label, nb_hits|Unique Pageviews]
  columns:
    clicks: nb_hits|Pageviews
    seconds: sum_time_spent|Total time spent by visitors (in seconds)
    average: avg_time_on_page|Avg. time on page
  parts:
    address: >-
      coalesce(value_of(${url|metadata_url|Metadata: url}),
      CASE WHEN regexp_full_match(text_of(${label}), '/.*|\S+/\S+')
      THEN regexp_replace(text_of(${label}), '^/?(.*?)(/index)?$', '/\1') END)
    days: regexp_extract_all(${date}, '\d{4}-\d\d-\d\d')
    whole_month: try_cast(regexp_extract(${date}, '^\d{4}-\d\d$') || '-01' AS DATE)
  computed:
    url: address
    headline: if(address IS NULL, html_text(${label}), NULL)
    period_start: coalesce(days[1], whole_month::VARCHAR, ${date})
    period_end: coalesce(days[-1], last_day(whole_month)::VARCHAR, ${date})
  extra: {seconds: SECONDS, average: SECONDS}
  derived:
    mean_read_seconds: coalesce(seconds / nullif(clicks, 0), average)

- name: plausible
  table: totals
  signature: [date, page, visitors, pageviews]
  columns:
    clicks: pageviews
    period_start: date
    period_end: date
    seconds: total_time_on_page
    timed: total_time_on_page_visits
  computed:
    url: concat(value_of(${hostname}), text_of(${page}))
  extra: {seconds: SECONDS, timed: COUNT}
  derived:
    mean_read_seconds: seconds / nullif(timed, 0)

- name: plausible-dashboard
  table: totals
  signature: [name, visitors, pageviews]
  columns: {url: name, clicks: pageviews, mean_read_seconds: time_on_page}
  refused:
    ? |-
      Plausible's dashboard exports only the top 100 pages, and winners alone teach nothing.
      Import the imported_pages file of the full export, from the site's settings.
    : count(*) OVER () = 100

# Tests

- name: upworthy
  table: tests
  signature: [clickability_test_id]
  columns: {test_id: clickability_test_id, started_at: created_at, image_id: eyecatcher_id}
  dropped:
    broken randomisation (2013-06-25 to 2014-01-10): >-
      started_at::DATE BETWEEN '2013-06-25' AND '2014-01-10'

# Posts

- name: x-analytics
  table: posts
  signature: [Post text|Tweet text, Post id|Tweet id]
  columns:
    post_id: Post id|Tweet id
    posted_at: time|Date
    reposts: Reposts|retweets
    likes: Likes|favorites
  computed:
    text: html_text(${Post text|Tweet text})
    # The file's own link column is the post's address, not the article's.
    url: coalesce(${url}, regexp_extract(${Post text|Tweet text}, 'https?://[!-~]*[\w/]'))

- name: x-api
  table: posts
  signature: [id, text, public_metrics|entities]
  columns: {post_id: id, posted_at: created_at}
  parts:
    link: >-
      list_filter(coalesce(${note_tweet} -> '$.entities.urls', ${entities} -> '$.urls')::JSON[],
      lambda link: NOT regexp_matches(link ->> 'expanded_url', '://(\w+\.)?(twitter|x)\.com/'))[1]
  computed:
    text: html_text(coalesce(${note_tweet} ->> 'text', ${text}))
    url: coalesce(link ->> 'unwound_url', link ->> 'expanded_url')
    headline: link ->> 'title'
    reposts: coalesce(${public_metrics} ->> 'retweet_count', ${public_metrics} ->> 'repost_count')
    likes: ${public_metrics} ->> 'like_count'

- name: bluesky
  table: posts
  suffixes: [.json, .jsonl, .ndjson, .parquet]
  signature: [post|record, post|uri]
  parts:
    # A feed wraps each post, and a search does not.
    post: >-
      coalesce(try_cast(${post} AS JSON), json_object('uri', ${uri}, 'record', ${record}::JSON,
      'embed', ${embed}::JSON, 'repostCount', ${repostCount}, 'likeCount', ${likeCount}))
    words: post ->> '$.record.text'
    card: coalesce(post -> '$.embed.external', post -> '$.embed.media.external')
    links: >-
      list_filter(try_cast(post -> '$.record.facets' AS JSON[]),
      lambda facet: (facet ->> '$.features[0].uri') IS NOT NULL)
  computed:
    post_id: post ->> 'uri'
    # A link is shown cut short, and only its facet's byte offsets tell it from the words.
    text: >-
      list_reduce([coalesce(try(decode(encode(words)[
      (link ->> '$.index.byteStart')::INT + 1 : (link ->> '$.index.byteEnd')::INT])), '')
      FOR link IN coalesce(links, [])], lambda rest, shown: replace(rest, shown, ''), words)
    url: coalesce(card ->> 'uri', links[1] ->> '$.features[0].uri')
    headline: card ->> 'title'
    posted_at: post ->> '$.record.createdAt'
    reposts: post ->> 'repostCount'
    likes: post ->> 'likeCount'
