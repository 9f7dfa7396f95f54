-- The article at each URL in `mentioned`.
CREATE TEMP MACRO path(url) AS regexp_replace(url, '^[^/?]*', '');

CREATE TEMP TABLE pages AS
WITH urls AS (
    SELECT url, split_part(url, '?', 1) AS without_query
    FROM mentioned
),

by_url AS (
    SELECT url, min(article) AS article FROM catalogue GROUP BY url
),

-- Analytics exports often give the path alone. It will do where only one site has that path.
by_path AS (
    SELECT path(url) AS path, min(article) AS article, bool_or(url = path(url)) AS has_no_host
    FROM by_url GROUP BY ALL HAVING count(*) = 1
)

SELECT urls.url, coalesce(exact.article, bare.article, same_path.article, bare_path.article) AS article
FROM urls
LEFT JOIN by_url AS exact ON exact.url = urls.url
-- No list of tracking parameters is complete.
LEFT JOIN by_url AS bare ON bare.url = without_query
LEFT JOIN by_path AS same_path
    ON same_path.path = path(urls.url) AND (same_path.has_no_host OR urls.url = path(urls.url))
LEFT JOIN by_path AS bare_path
    ON bare_path.path = path(without_query) AND (bare_path.has_no_host OR urls.url = path(urls.url))
