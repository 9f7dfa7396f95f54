-- A row per view of an article: when it began, and how many seconds it lasted if that is known.
WITH hits AS (
    SELECT
        session,
        timestamp,
        engaged_seconds,
        coalesce(by_id.article, by_url.article) AS article,
        -- Breaks ties between equal timestamps, so that the order never depends on the file's.
        hash(clicks.article_id, clicks.url) AS page
    FROM clicks
    LEFT JOIN catalogue AS by_id ON clicks.article_id = by_id.article_id
    LEFT JOIN pages AS by_url ON clicks.url = by_url.url
    WHERE getvariable('paper') OR NOT is_bot
),

-- Gaps are taken before other pages are dropped, or time on the front page would count as reading.
gaps AS (
    SELECT
        session,
        timestamp,
        engaged_seconds,
        article,
        page,
        if(session IS NULL, NULL, epoch(lead(timestamp) OVER visit - timestamp)) AS gap,
        -- A reload or a scroll event continues the view before it.
        coalesce(
            NOT getvariable('paper')
            AND session IS NOT NULL
            AND article = lag(article) OVER visit
            AND epoch(timestamp - lag(timestamp) OVER visit) <= getvariable('max_gap'),
            false
        ) AS continues
    FROM hits
    WINDOW visit AS (PARTITION BY session ORDER BY timestamp, page, engaged_seconds)
    QUALIFY article IS NOT NULL
),

numbered AS (
    SELECT
        *,
        count_if(NOT continues) OVER (
            PARTITION BY session ORDER BY timestamp, page, engaged_seconds, gap
            ROWS UNBOUNDED PRECEDING
        ) AS view
    FROM gaps
)

SELECT
    article,
    min(timestamp) AS began,
    if(
        getvariable('paper'),
        sum(gap),
        coalesce(
            sum(engaged_seconds),
            if(bool_and(coalesce(gap <= getvariable('max_gap'), false)), sum(gap), NULL)
        )
    ) AS seconds
FROM numbered
GROUP BY session, view, article
