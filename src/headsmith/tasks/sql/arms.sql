-- A row per wording in a test. Those that can be compared come first, numbered from 0.
WITH counted AS (
    SELECT
        test_id,
        image_id,
        headline,
        impressions,
        clicks,
        started_at,
        true AS representative,
        count_if(impressions > 0) OVER (PARTITION BY test_id, image_id) AS arms,
        CASE
            WHEN impressions = 0 THEN 'never shown'
            WHEN arms = 1 THEN 'no other wording in its test and image'
            WHEN arms > $max_arms THEN 'test has more than ' || $max_arms || ' wordings'
        END AS dropped
    FROM tests
),

-- Where a test has counts, a preference from it would count the same result twice.
preferred AS (
    SELECT
        test_id,
        headline,
        min(started_at) AS started_at,
        false AS representative,
        if(
            test_id IN (SELECT test_id FROM counted WHERE dropped IS NULL),
            'preference from a test that has counts',
            NULL
        ) AS dropped
    FROM (SELECT test_id, started_at, unnest([winner, loser]) AS headline FROM preferences)
    GROUP BY test_id, headline
)

SELECT
    row_number() OVER (ORDER BY dropped NULLS FIRST, test_id, image_id, headline) - 1 AS row,
    test_id, image_id, headline, impressions, clicks, started_at AS time, representative, dropped
FROM (FROM counted UNION ALL BY NAME FROM preferred)
