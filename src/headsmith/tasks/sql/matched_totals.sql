-- Each total with its article, if it has one.
WITH matched AS (
    SELECT totals.*, article, CASE WHEN by_id > 0 THEN 1 WHEN by_url > 0 THEN 2 ELSE 3 END AS looseness
    FROM totals JOIN totals_matches AS found
        ON (totals.article_id, totals.url, totals.headline)
            IS NOT DISTINCT FROM (found.article_id, found.url, found.headline)
)

-- Two exports may name one article differently. Where their periods overlap, the surer one counts.
SELECT * FROM matched AS total
WHERE NOT EXISTS (
    FROM matched AS surer
    WHERE surer.article = total.article
        AND (
            surer.looseness < total.looseness
            -- The same address, with its host and without.
            OR (surer.looseness = total.looseness AND surer.url <> total.url AND path(surer.url) = total.url)
        )
        AND coalesce(surer.period_start < total.period_end, true)
        AND coalesce(total.period_start < surer.period_end, true)
)
