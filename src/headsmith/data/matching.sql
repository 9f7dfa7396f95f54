-- The `article` of each row of `mentions`: by its id, else its URL, else its headline.
WITH by_url AS (
    SELECT url, min(article) AS article FROM numbered GROUP BY url
),

-- Analytics exports often give the path alone. It will do where only one site has that path.
by_path AS (
    SELECT path(url) AS path, min(article) AS article, bool_or(url ^@ '/') AS has_no_host
    FROM by_url GROUP BY ALL HAVING count(*) = 1
),

pages AS (
    SELECT urls.url, coalesce(exact.article, bare.article, same_path.article, bare_path.article) AS article
    FROM (SELECT DISTINCT url, split_part(url, '?', 1) AS without_query FROM mentions) AS urls
    LEFT JOIN by_url AS exact ON exact.url = urls.url
    -- No list of tracking parameters is complete.
    LEFT JOIN by_url AS bare ON bare.url = without_query
    LEFT JOIN by_path AS same_path
        ON same_path.path = path(urls.url) AND (same_path.has_no_host OR urls.url ^@ '/')
    LEFT JOIN by_path AS bare_path
        ON bare_path.path = path(without_query) AND (bare_path.has_no_host OR urls.url ^@ '/')
),

by_headline AS (
    SELECT nullif(letters(headline), '') AS letters, arg_min(article, (not_news, article)) AS article
    FROM numbered WHERE EXISTS (FROM mentions WHERE coalesce(headline, text) IS NOT NULL)
    GROUP BY ALL
),

-- A page's title is its headline, then perhaps its section and the site's name.
titles AS (
    SELECT headline, arg_max(article, length(letters)) AS article
    FROM (
        SELECT headline, letters(unnest(
            [headline, without_suffix(headline), without_suffix(without_suffix(headline))]
        )) AS letters
        FROM (SELECT DISTINCT headline FROM mentions)
    )
    JOIN by_headline USING (letters)
    GROUP BY headline
),

named AS (
    SELECT
        mentions.*,
        by_id.article AS by_id,
        pages.article AS by_url,
        coalesce(by_id.article, pages.article, titles.article) AS article
    FROM mentions
    LEFT JOIN numbered AS by_id ON mentions.article_id = by_id.article_id
    LEFT JOIN pages ON mentions.url = pages.url
    LEFT JOIN titles ON mentions.headline = titles.headline
),

quoting AS (
    SELECT text, arg_max(article, (length(letters), -article)) AS article
    FROM (
        SELECT text, letters(text) AS said, unnest(stretches(said, 15)) AS stretch
        FROM named WHERE article IS NULL AND text IS NOT NULL AND url IS NOT NULL
    )
    JOIN by_headline ON stretch = left(letters, 15) AND contains(said, letters)
    GROUP BY text
),

-- A shortened link leads to the article whose headline is quoted by the posts that have it.
shortened AS (
    SELECT url, min(quoting.article) AS article FROM named JOIN quoting USING (text)
    WHERE is_shortened(url) GROUP BY url HAVING count(DISTINCT quoting.article) = 1
)

SELECT named.* REPLACE (coalesce(named.article, quoting.article, shortened.article) AS article)
FROM named
LEFT JOIN quoting ON named.text = quoting.text
LEFT JOIN shortened ON named.url = shortened.url
