-- A row per post: its own words, how far it travelled, and why it labels nothing, if it doesn't.
WITH cleaned AS (
    SELECT
        post_id,
        posted_at,
        reposts,
        likes,
        article,
        trim(regexp_replace(
            regexp_replace(posts.text, '(?i)^(RT|MT)\b|(https?://|www\.|pic\.twitter\.com/)[!-~]*|(\bvia )?\B@[\w.]*:?|#', '', 'g'),
            '[\s\pZ]+', ' ', 'g'
        )) AS words,
        letters(words) AS wording
    FROM posts JOIN posts_matches AS found
        ON (posts.article_id, posts.url, posts.headline, posts.text)
            IS NOT DISTINCT FROM (found.article_id, found.url, found.headline, found.text)
),

-- Where nobody counted, a repeat stands for a repost. People add and cut words as they repeat, so
-- a post is repeated as often as the median stretch of it is.
repeated AS (
    SELECT post_id, quantile_disc(others, 0.5) AS repeats
    FROM (
        SELECT post_id, count(*) OVER (PARTITION BY article, stretch) - 1 AS others
        FROM (
            SELECT post_id, article, unnest(stretches(wording, 12)) AS stretch
            FROM (FROM cleaned QUALIFY count(coalesce(reposts, likes)) OVER (PARTITION BY article) = 0)
        )
    )
    GROUP BY post_id
),

measured AS (
    SELECT
        cleaned.*,
        coalesce(repeats, coalesce(reposts, 0) + coalesce(likes, 0)) AS virality,
        count(*) OVER (PARTITION BY article) AS posts,
        stretches(wording, 3) AS own,
        len(list_intersect(own, stretches(letters(headline), 3))) / len(own) AS from_headline,
        CASE
            WHEN article IS NULL THEN 'post links to no known article'
            WHEN virality = 0 THEN 'post drew no reaction'
            WHEN posts < $min_posts THEN 'post has no rival'
            WHEN len(own) < 5 THEN 'post has no words of its own'
            WHEN from_headline > $max_headline_share THEN 'post pastes the headline'
        END AS unfit
    FROM cleaned LEFT JOIN catalogue USING (article) LEFT JOIN repeated USING (post_id)
)

SELECT
    article,
    words,
    posted_at,
    coalesce(unfit, CASE
        WHEN row_number() OVER (PARTITION BY article, unfit ORDER BY virality DESC, post_id) > 1
            THEN 'another post of its article went further'
        WHEN virality < $min_virality THEN 'its article''s best post is weak'
    END) AS dropped
FROM measured
