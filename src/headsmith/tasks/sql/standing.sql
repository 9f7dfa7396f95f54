-- Where each article stands among its peers, on each axis.
WITH labelled AS (
    SELECT * FROM traffic WHERE dropped IS NULL
),

-- Long reads are finished less often, so reading is measured against articles of like length.
reading AS (
    SELECT
        article,
        time,
        if(getvariable('paper'), '', reading_basis || access) AS basis,
        read_percentage,
        if(
            count(*) OVER like_length >= 5,
            median(read_percentage) OVER like_length,
            median(read_percentage) OVER nearest_length
        ) AS usual
    FROM labelled
    WHERE read_percentage IS NOT NULL
    WINDOW
        like_length AS (
            PARTITION BY reading_basis, access ORDER BY ln(length)
            RANGE BETWEEN ln(1.25) PRECEDING AND ln(1.25) FOLLOWING
        ),
        nearest_length AS (
            PARTITION BY reading_basis, access ORDER BY length, article
            ROWS BETWEEN 4 PRECEDING AND 4 FOLLOWING
        )
),

measures AS (
    SELECT article, time, 'clicks' AS axis, clicks_basis AS basis, appeal AS value FROM labelled
    UNION ALL
    SELECT
        article, time, 'reading', basis,
        if(getvariable('paper'), read_percentage, (read_percentage + 1) / (usual + 1))
    FROM reading
),

compared AS (
    SELECT
        article,
        axis,
        value,
        CASE
            WHEN getvariable('paper') OR time IS NULL
                THEN quantile_cont(value, twentieths()) OVER (PARTITION BY axis, basis)
            WHEN count(*) OVER before >= 20
                THEN quantile_cont(value, twentieths()) OVER before
            ELSE quantile_cont(value, twentieths()) OVER around
        END AS marks
    FROM measures
    WINDOW
        before AS (
            PARTITION BY axis, basis ORDER BY time
            RANGE BETWEEN getvariable('memory') PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING
        ),
        around AS (
            PARTITION BY axis, basis ORDER BY time, article
            ROWS BETWEEN 20 PRECEDING AND 20 FOLLOWING
        )
)

SELECT
    article,
    axis,
    value > marks[10] AS high,
    value / nullif(marks[10], 0) AS times_median,
    value NOT BETWEEN marks[9] AND marks[11] AS clear,
    (len([mark FOR mark IN marks IF mark < value]) + 0.5) / 20 AS percentile
FROM compared
ORDER BY article, axis
