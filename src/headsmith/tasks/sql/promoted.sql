-- What the query of posts builds on.
CREATE TEMP TABLE catalogue AS
SELECT row_number() OVER (ORDER BY published_at, article_id) AS article, * FROM articles;

CREATE TEMP VIEW mentioned AS SELECT DISTINCT url FROM posts;

CREATE TEMP MACRO letters(text) AS regexp_replace(lower(nfc_normalize(text)), '[^\pL\pN]', '', 'g');

CREATE TEMP MACRO stretches(text, size) AS
list_distinct([substr(text, i, size) FOR i IN range(1, greatest(len(text) - size, 0) + 2)]);
