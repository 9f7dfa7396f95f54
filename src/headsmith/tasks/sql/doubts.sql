-- Counts of what could not be used, each of which points to a mistake in an export.
SELECT
    (SELECT count(*) FROM catalogue WHERE length IS NULL AND (
        article IN (SELECT article FROM logged WHERE timed_ever > 0)
        OR article IN (SELECT article FROM matched_totals WHERE mean_read_seconds IS NOT NULL)
    )) AS without_length,
    (
        -- A few such views are editors' previews.
        SELECT if(sum(early) > 0.05 * sum(views), sum(early), 0)
        FROM logged JOIN catalogue USING (article) WHERE published_at IS NOT NULL
    ) AS early_views
