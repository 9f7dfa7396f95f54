-- A row per article: its clicks and read percentage, or the reason that it has no label.
WITH first_views AS (
    SELECT article, min(began) AS began FROM views GROUP BY article
),

dated AS (
    SELECT catalogue.*, coalesce(published_at, began) AS time
    FROM catalogue LEFT JOIN first_views USING (article)
),

logged AS (
    SELECT
        article,
        count(*) AS clicks,
        -- Sums of floats depend on their order, and a label must not.
        avg(read_percentage(seconds, reading_seconds)::DECIMAL(18, 9)) AS read_percentage
    FROM views JOIN dated USING (article)
    WHERE getvariable('paper') OR (began >= time AND began < time + getvariable('window'))
    GROUP BY article
),

totalled AS (
    SELECT
        coalesce(by_id.article, by_url.article, by_headline.article) AS article,
        sum(clicks)::BIGINT AS clicks,
        sum(clicks) FILTER (impressions > 0) / sum(impressions) AS rate,
        sum(mean_read_seconds * clicks) / nullif(sum(clicks) FILTER (mean_read_seconds >= 0), 0)
            AS seconds
    FROM totals
    LEFT JOIN catalogue AS by_id ON totals.article_id = by_id.article_id
    LEFT JOIN (
        SELECT url, min(article) AS article FROM catalogue GROUP BY url
    ) AS by_url ON totals.url = by_url.url
    LEFT JOIN (
        SELECT wording(headline) AS wording, min(article) AS article FROM catalogue GROUP BY ALL
    ) AS by_headline
        ON wording(totals.headline) = by_headline.wording
        AND totals.article_id IS NULL AND totals.url IS NULL
    GROUP BY 1
),

-- What each source covers. Totals without a period are taken to cover everything.
spans AS (
    SELECT log.*, periods.* FROM (
        SELECT min(timestamp) AS log_begins, max(timestamp) AS log_ends FROM clicks
    ) AS log, (
        SELECT
            if(count(period_start) = count(*), min(period_start), NULL) AS totals_begin,
            if(count(period_end) = count(*), max(period_end), NULL) AS totals_end
        FROM totals
    ) AS periods
),

measured AS (
    SELECT
        dated.*,
        unfit(time, log_begins, log_ends) AS log_unfit,
        unfit(time, totals_begin, totals_end) AS totals_unfit,
        logged.clicks IS NOT NULL AND log_unfit IS NULL AS in_log,
        totalled.clicks IS NOT NULL AND totals_unfit IS NULL AS in_totals,
        CASE
            WHEN in_totals AND rate IS NOT NULL AND NOT getvariable('paper') THEN 'rate'
            WHEN in_log THEN 'log'
            WHEN in_totals THEN 'totals'
        END AS clicks_basis,
        if(clicks_basis = 'log', logged.clicks, totalled.clicks) AS views,
        if(clicks_basis = 'rate', rate, views) AS appeal,
        CASE
            WHEN in_log AND logged.read_percentage IS NOT NULL THEN 'log'
            WHEN in_totals AND seconds IS NOT NULL THEN 'totals'
        END AS reading_basis,
        CASE reading_basis
            WHEN 'log' THEN logged.read_percentage
            WHEN 'totals' THEN read_percentage(seconds, reading_seconds)
        END AS read,
        CASE
            WHEN row_number() OVER (PARTITION BY wording(headline) ORDER BY article) > 1
                THEN 'repeats an earlier headline'
            WHEN clicks_basis IS NULL
                THEN coalesce(if(totalled.clicks IS NULL, log_unfit, totals_unfit), 'no traffic')
        END AS dropped
    FROM dated
    CROSS JOIN spans
    LEFT JOIN logged USING (article)
    LEFT JOIN totalled USING (article)
)

SELECT
    article, article_id, time, headline, section, access, length, dropped,
    views AS clicks, appeal, clicks_basis, round(read, 6) AS read_percentage, reading_basis
FROM measured
