"""The effectiveness paper's model, made as quick as ONNX Runtime's own tools make it."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from headsmith.inference import runtime
from headsmith.training.network import pooled

BERT = "google-bert/bert-base-uncased"


class Pooled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.bert = AutoModel.from_pretrained(BERT, attn_implementation="eager")

    def forward(self, input_ids, attention_mask):
        return pooled(self.bert, input_ids, attention_mask)


class Encoder:
    """Dynamic int8, in batches sorted by length."""

    def __init__(self, folder, sample):
        self.tokenizer = AutoTokenizer.from_pretrained(BERT)
        example = self.tokenizer(sample[:3], padding=True, return_tensors="pt")
        sizes = dict.fromkeys((0, 1), torch.export.Dim.DYNAMIC)
        program = torch.onnx.export(
            Pooled().eval(),
            (example["input_ids"], example["attention_mask"]),
            dynamic_shapes=[sizes, sizes],
            verbose=False,
        )
        graph, file = program.model_proto, folder / "bert.onnx"
        del graph.graph.value_info[:]
        quantize_dynamic(graph, file, ["MatMul"], weight_type=QuantType.QInt8)

        # It gets the quickest of the library's settings and Headsmith's.
        stock = onnxruntime.InferenceSession(file), 1
        tuned = runtime.session(file), runtime.cores()
        self.setting = min(
            product((stock, tuned), (16, 64)), key=lambda setting: self._seconds(sample, setting)
        )

    def _seconds(self, sample, setting):
        self.setting, started = setting, time.perf_counter()
        self.vectors(sample)
        return time.perf_counter() - started

    def vectors(self, headlines):
        (session, threads), size = self.setting
        tokens = self.tokenizer(headlines)["input_ids"]
        order = np.argsort([len(ids) for ids in tokens])

        def encode(start):
            some = {"input_ids": [tokens[row] for row in order[start : start + size]]}
            return session.run(None, dict(self.tokenizer.pad(some, return_tensors="np")))[0]

        with ThreadPoolExecutor(threads) as pool:
            return np.vstack(list(pool.map(encode, range(0, len(order), size))))[order.argsort()]


def head(vectors, truth):
    network = MLPClassifier((256,), "tanh", alpha=3, early_stopping=True, random_state=0)
    return make_pipeline(StandardScaler(), network).fit(vectors, truth)
