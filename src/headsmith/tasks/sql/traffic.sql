-- A row per article: its clicks and read percentage, or the reason that it has no label.
WITH dated AS (
    SELECT catalogue.*, coalesce(published_at, began) AS time
    FROM catalogue LEFT JOIN logged USING (article)
),

totalled AS (
    SELECT
        article,
        sum(clicks)::BIGINT AS clicks,
        sum(clicks) FILTER (impressions > 0) / sum(impressions) AS rate,
        sum(mean_read_seconds * clicks) / nullif(sum(clicks) FILTER (mean_read_seconds >= 0), 0)
            AS seconds,
        bool_or(coalesce(period_start, period_end) IS NULL) AS for_all_time
    FROM matched_totals
    GROUP BY article
),

-- Why a source can't label an article, if it can't.
fitness AS (
    SELECT
        article,
        source,
        time + if(getvariable('paper'), INTERVAL 0 DAY, getvariable('window')) AS matures,
        CASE
            WHEN time IS NULL OR bool_or(begins <= time AND matures <= ends) THEN NULL
            WHEN time < min(begins) THEN 'published before the traffic data begins'
            WHEN matures > max(ends) THEN 'too young to label'
            ELSE 'its first hours fall in a gap in the traffic data'
        END AS unfit,
        min(begins) AS source_begins
    FROM dated CROSS JOIN coverage
    GROUP BY article, source, time
),

measured AS (
    SELECT
        dated.*,
        -- An old article's first view in the log is no launch, and would pass for a flop.
        if(
            published_at IS NULL AND NOT getvariable('paper')
            AND (logged.clicks < 10 OR time < by_log.source_begins + getvariable('window')),
            'has no published_at, and no launch in the log',
            by_log.unfit
        ) AS log_unfit,
        if(for_all_time, NULL, by_totals.unfit) AS totals_unfit,
        logged.clicks IS NOT NULL AND log_unfit IS NULL AS in_log,
        totalled.clicks IS NOT NULL AND totals_unfit IS NULL AS in_totals,
        CASE
            WHEN in_totals AND rate IS NOT NULL AND NOT getvariable('paper') THEN 'rate'
            WHEN in_log THEN 'log'
            WHEN in_totals THEN 'totals'
        END AS clicks_basis,
        if(clicks_basis = 'log', logged.clicks, totalled.clicks) AS viewed,
        if(clicks_basis = 'rate', rate, viewed) AS appeal,
        CASE
            WHEN in_log AND logged.read_percentage IS NOT NULL THEN 'log'
            WHEN in_totals AND seconds IS NOT NULL THEN 'totals'
        END AS reading_basis,
        CASE reading_basis
            WHEN 'log' THEN logged.read_percentage
            WHEN 'totals' THEN read_percentage(seconds, reading_seconds)
        END AS read,
        if(reading_basis = 'log', logged.timed_share, NULL) AS timed_share,
        CASE
            WHEN not_news THEN 'is another kind of content'
            -- A gallery often goes up before its story, under the same headline.
            WHEN row_number() OVER (PARTITION BY wording(headline), not_news ORDER BY article) > 1
                THEN 'repeats an earlier headline'
            WHEN clicks_basis IS NULL
                THEN coalesce(if(totalled.clicks IS NULL, log_unfit, totals_unfit), 'no traffic')
        END AS dropped
    FROM dated
    LEFT JOIN (FROM fitness WHERE source = 'log') AS by_log USING (article)
    LEFT JOIN (FROM fitness WHERE source = 'totals') AS by_totals USING (article)
    LEFT JOIN logged USING (article)
    LEFT JOIN totalled USING (article)
)

SELECT
    article, article_id, time, headline, section, access, kind, length, length_unit, dropped,
    viewed AS clicks, appeal, clicks_basis, round(read, 6) AS read_percentage, reading_basis,
    timed_share
FROM measured
