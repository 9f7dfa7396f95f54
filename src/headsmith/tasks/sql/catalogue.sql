-- The articles, numbered by age, and the expressions that the other queries share.
CREATE TEMP TABLE catalogue AS
SELECT
    article,
    article_id,
    articles.headline,
    published_at,
    section,
    coalesce(access, 'free') AS access,
    kind,
    not_news,
    CASE
        WHEN getvariable('in_characters')
            THEN coalesce(nullif(length(regexp_replace(body, '[\s\pZ]', '', 'g')), 0), nullif(word_count, 0))
        WHEN word_count > 0 THEN word_count
        ELSE nullif(len(regexp_extract_all(body, '[^\s\pZ]+')), 0)
    END AS length,
    if(getvariable('in_characters'), 'characters', 'words') AS length_unit,
    60 * length / getvariable('speed') AS reading_seconds
FROM articles JOIN numbered USING (article_id);

CREATE TEMP MACRO wording(headline) AS
lower(trim(regexp_replace(nfc_normalize(headline), '[\s\pZ]+', ' ', 'g')));

-- least() would skip a null, and so count an untimed view as read to the end.
CREATE TEMP MACRO read_percentage(seconds, needed) AS
if(seconds >= needed, 100, 100 * seconds / needed);

CREATE TEMP MACRO twentieths() AS [n / 20 FOR n IN range(1, 20)];
