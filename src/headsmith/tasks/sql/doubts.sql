-- Counts of what could not be used, each of which points to a mistake in an export.
SELECT
    (SELECT count(*) FROM matched_totals WHERE article IS NULL) AS unmatched_totals,
    (SELECT count(*) FROM catalogue WHERE length IS NULL AND (
        article IN (SELECT article FROM views WHERE seconds IS NOT NULL)
        OR article IN (SELECT article FROM matched_totals WHERE mean_read_seconds IS NOT NULL)
    )) AS without_length,
    (
        -- A few such views are editors' previews.
        SELECT if(avg((began < published_at)::INT) > 0.05, count_if(began < published_at), 0)
        FROM views JOIN catalogue USING (article)
    ) AS early_views
