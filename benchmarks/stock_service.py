"""The peer: a transformers pipeline on BERT-base in BentoML, with its adaptive batching on."""

import bentoml
from transformers import pipeline


@bentoml.service(traffic={"timeout": 60}, logging={"access": {"enabled": False}})
class Stock:
    def __init__(self):
        self.classify = pipeline("text-classification", "google-bert/bert-base-uncased")

    @bentoml.api(batchable=True, max_batch_size=32)
    def score(self, headlines: list[str]) -> list[dict]:
        return self.classify(headlines, batch_size=len(headlines), truncation=True)
