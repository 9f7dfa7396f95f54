-- Each pair of wordings, with the two-proportion z of the first against the second.
WITH kept AS (
    SELECT * FROM arms WHERE dropped IS NULL
),

pairs AS (
    SELECT
        a.row AS first,
        b.row AS second,
        md5(a.headline) < md5(b.headline) AS in_order,
        (a.clicks + b.clicks) / (a.impressions + b.impressions) AS pooled,
        if(
            pooled IN (0, 1),
            0,
            (a.clicks / a.impressions - b.clicks / b.impressions)
            / sqrt(pooled * (1 - pooled) * (1 / a.impressions + 1 / b.impressions))
        ) AS z
    FROM kept AS a JOIN kept AS b
        ON a.test_id = b.test_id AND a.image_id IS NOT DISTINCT FROM b.image_id AND a.row < b.row
    WHERE a.representative

    UNION ALL BY NAME

    SELECT
        a.row AS first,
        b.row AS second,
        md5(a.headline) < md5(b.headline) AS in_order,
        $preference_z AS z
    FROM preferences
    JOIN kept AS a ON a.test_id = preferences.test_id AND a.headline = winner
    JOIN kept AS b ON b.test_id = preferences.test_id AND b.headline = loser
    WHERE NOT a.representative AND winner != loser
)

-- A hash decides which comes first, so that the order gives nothing away.
SELECT
    if(in_order, first, second) AS row,
    if(in_order, second, first) AS rival,
    if(in_order, z, -z) AS z
FROM pairs
ORDER BY ALL
