-- The unbroken stretches of time that each source of traffic covers.
WITH pieces AS (
    -- A silent day is a missing export, unless the log is so small that silence is usual.
    SELECT 'log' AS source, *, to_days(if(count(*) OVER () >= 100, 1, 999999)) AS slack FROM hours
    UNION
    SELECT
        'totals',
        coalesce(period_start, TIMESTAMP '0001-01-01'),
        coalesce(period_end, TIMESTAMP '9999-01-01'),
        INTERVAL 1 HOUR
    FROM totals WHERE coalesce(period_start, period_end) IS NOT NULL
),

marked AS (
    SELECT *, begins > slack + max(ends) OVER earlier AS after_gap
    FROM pieces
    WINDOW earlier AS (
        PARTITION BY source ORDER BY begins, ends ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
)

SELECT source, min(begins) AS begins, max(ends) AS ends
FROM (
    SELECT *, count(*) FILTER (after_gap) OVER (PARTITION BY source ORDER BY begins, ends) AS stretch
    FROM marked
)
GROUP BY source, stretch
