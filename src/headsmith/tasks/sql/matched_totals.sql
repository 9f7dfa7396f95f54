-- Each total with its article, if it has one.
WITH matched AS (
    SELECT
        totals.*,
        coalesce(by_id.article, by_url.article, by_headline.article) AS article,
        CASE WHEN by_id.article > 0 THEN 1 WHEN by_url.article > 0 THEN 2 ELSE 3 END AS looseness
    FROM totals
    LEFT JOIN catalogue AS by_id ON totals.article_id = by_id.article_id
    LEFT JOIN pages AS by_url ON totals.url = by_url.url
    LEFT JOIN (
        SELECT wording(headline) AS wording, arg_min(article, (not_news, article)) AS article
        FROM catalogue GROUP BY ALL
    ) AS by_headline ON wording(totals.headline) = by_headline.wording
)

-- Two exports may name one article differently. Where their periods overlap, the surer one counts.
SELECT * FROM matched AS total
WHERE NOT EXISTS (
    FROM matched AS surer
    WHERE surer.article = total.article
        AND surer.looseness < total.looseness
        AND coalesce(surer.period_start < total.period_end, true)
        AND coalesce(total.period_start < surer.period_end, true)
)
