"""The peer of `headsmith score`: python stock_script.py HEADLINE, or IN.csv OUT.csv."""

import csv
import sys
from pathlib import Path

from transformers import pipeline

classify = pipeline("text-classification", "google-bert/bert-base-uncased", device="cpu")
if len(sys.argv) == 2:
    print(classify(sys.argv[1]))
else:
    with Path(sys.argv[1]).open() as source, Path(sys.argv[2]).open("w") as target:
        headlines = [row["headline"] for row in csv.DictReader(source)]
        scores = [answer["score"] for answer in classify(headlines, batch_size=32)]
        csv.writer(target).writerows(zip(headlines, scores, strict=True))
