-- The articles, numbered by age.
CREATE TEMP TABLE catalogue AS SELECT article, articles.* FROM articles JOIN numbered USING (article_id)
