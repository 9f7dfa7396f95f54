import gzip
import io
from datetime import date, datetime

import pandas as pd
import pytest
import xlsxwriter

from headsmith.data.importing import import_files
from headsmith.errors import HeadsmithError

CLEAN = 'article_id,headline,published_at\n007,"Café, closed",2025-01-14\n8,Rain,\n'
ONE = '{"article_id": "007", "headline": "Café, closed", "published_at": "2025-01-14"}'
TWO = '{"headline": "Rain", "article_id": 8, "tags": ["weather"]}'
ROWS = [["article_id", "headline", "published_at"], ["007", "Café, closed", date(2025, 1, 14)]]


def workbook(*tabs):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d.m.yyyy"}) as book:
        for rows in tabs:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


PARQUET = pd.DataFrame([ROWS[1], ["8", "Rain", None]], columns=ROWS[0]).to_parquet()
SAME_TABLE = {
    "clean.csv": CLEAN,
    "it's [1]*.CSV.gz": gzip.compress(CLEAN.encode()),
    "excel.csv": '\ufeff"Report\nof May";;\r\n\r\nArticle ID;HEADLINE;publishedAt\r\n'
    "007;Café, closed;14.1.2025\r\n;;\r\n  \r\n8; Rain ;\r\n",
    "endings.csv": '"Best" of May\r' + CLEAN.replace("14\n", "14\r\n"),
    "joined.csv": CLEAN.replace("8,", "article_id,headline,published_at\n8,"),
    "unicode.txt": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "unmarked.csv": CLEAN.encode("utf-16-be"),
    "summed.csv": f"{CLEAN}Total,2 articles,soon\nTotal: \n",
    "unicode.jsonl": f"{ONE}\n{TWO}".encode("utf-16"),
    "tabs.tsv": "article_id\theadline\tpublished_at\n007\tCafé, closed\t2025-01-14\n8\tRain\t",
    "list.json": f"\ufeff[{ONE},\n{TWO}]",
    "lines.jsonl.gz": gzip.compress(f"{ONE}\n\n{TWO}\n".encode()),
    "typed.parquet": PARQUET,
    "typed.parquet.gz": gzip.compress(PARQUET),
    "book.xlsx": workbook([["Notes"]], [["Report"], [], *ROWS, [], [8, "Rain"]]),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(desk, name):
    assert desk.add("articles", SAME_TABLE[name], name=name).rows_kept == 2
    assert desk.rows("SELECT article_id, headline, published_at FROM articles") == [
        ("007", "Café, closed", datetime(2025, 1, 14)),
        ("8", "Rain", None),
    ]


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMB = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{ENTITIES}]><rss><item><title>&e9;</title></item></rss>'
FAULTS = {
    "value.csv": (f'Title\n{CLEAN}\n9,"Two\nlines",\n,,\n10,X,soon\n', "line 9: published_at"),
    "long.csv": (f'{CLEAN}9,"Two\nlines",\n10,X,Y,Z\n', "line 6: the row has more cells"),
    "short.csv": (f"{CLEAN}9\n", "line 4: the row has fewer cells"),
    "quote.csv": (f'{CLEAN}9,"Open,\n10,X,\n', "line 4: a double quote"),
    "twice.csv": ("article_id,headline,Headline\n1,A,B\n", "2 columns named headline"),
    "latin.csv": (CLEAN.encode("cp1252"), "not UTF-8"),
    "empty.csv": ("", "is empty"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-12], "can't be read"),
    "line.csv.gz": (gzip.compress(b"x" * 6 * 2**20), "longer than 4 MB"),
    "value.jsonl": (f'{ONE}\n\n{TWO[:-1]}, "access": 1}}', "line 3: access"),
    "syntax.jsonl": (f"{ONE}\n\n{TWO[:-1]}\n", "line 3: not valid JSON"),
    "syntax.json": (f"[{ONE},\n{TWO} {TWO}]", "line 2: not valid JSON"),
    "nested.json": ('[{"article_id": 1, "headline": {"rendered": "A"}}]', "objects under headline"),
    "damaged.parquet": (PARQUET[:4] + b"x" * 40 + PARQUET[44:], "can't be read"),
    "entities.xml": (BOMB, "(uses XML entities|not valid XML)"),
    "deep.xml": ("<a>" * 5000, "not valid XML"),
    "tags.csv": ("url,headline,body\n/a,A," + "<div></p>" * 100_000, "30,000 HTML tags"),
    "page.xml": ("<html/>", "no item or entry"),
    "lines.csv.gz": (gzip.compress(CLEAN.encode() + b"\n" * 21 * 2**20), "over 250 times"),
    "numbers.json": ("[1, 2]", "not an object"),
    "value.xlsx": (workbook([[], *ROWS, [], [9, "X", "soon"]]), "row 5: published_at"),
    "rounded.xlsx": (workbook([*ROWS, [649e15, "X"]]), "row 3: .* rounded"),
    "two.xlsx": (workbook(ROWS, ROWS), "two sheets"),
    "text.xlsx": (CLEAN, "can't be read"),
    "text.parquet": (CLEAN, "can't be read"),
    "notes.docx": (CLEAN, "not of a type"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_file_is_named_with_its_fault(desk, name):
    content, fault = FAULTS[name]
    with pytest.raises(HeadsmithError, match=f"{name}.*{fault}"):
        desk.add("articles", content, name=name)


def test_folders_and_patterns_stand_for_their_files_in_order_of_name(desk):
    folder = desk.workspace.root / "exports"
    (folder / "may").mkdir(parents=True)
    files = {"b.csv": "1,B", "a.csv": "1,A", "may/c.csv": "2,C", ".hidden.csv": "3,D"}
    for name, row in files.items():
        (folder / name).write_text(f"article_id,headline\n{row}")
    (folder / "_SUCCESS").touch()
    import_files(desk.workspace, "articles", [folder / "[ab].csv"])
    assert desk.column("SELECT headline FROM articles") == ["B"]
    import_files(desk.workspace, "articles", [folder])
    assert desk.column("SELECT headline FROM articles") == ["B", "C"]
    with pytest.raises(HeadsmithError, match="does not exist"):
        import_files(desk.workspace, "articles", [folder / "*.tsv"])


def test_a_missing_column_lists_those_found_and_the_option(desk):
    log = 'timestamp,the "visitor\'s" id,url\n2025-01-01,v,/a\n'
    with pytest.raises(HeadsmithError, match=r"(?s)session_id\. It has: timestamp, the.*--column"):
        desk.add("clicks", log)
    assert desk.add("clicks", log, columns={"session_id": 'the "visitor\'s" id'}).rows_kept == 1


def test_a_named_column_must_exist_even_if_it_is_optional(desk):
    with pytest.raises(HeadsmithError, match="no column for desk"):
        desk.add("articles", CLEAN, columns={"section": "desk"})
