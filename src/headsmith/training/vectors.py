"""A frozen encoder's vector for each text. They are kept on disk, so no text is encoded twice."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from headsmith import fingerprints, progress
from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import Floats, Inputs
from headsmith.params import TrainParams
from headsmith.training import encoders, hardware, network
from headsmith.training.batches import tensors

CACHE = Path(".headsmith/vectors")


def of(texts: Sequence[str], params: TrainParams) -> pd.DataFrame:
    """A row for every text encoded so far, these among them, indexed by the text."""
    params = hardware.resolved(params.pinned())
    source = params.encoder, encoders.revision(params), params.layers
    decisive = *source, params.max_tokens, params.precision
    file = CACHE / f"{fingerprints.of_text(*map(str, decisive))}.parquet"

    known = pd.read_parquet(file) if file.exists() else pd.DataFrame()
    if new := sorted(set(texts) - set(known.index)):
        encoded = pd.DataFrame(_encode(new, params), new).rename(columns=str)
        known = pd.concat([known, encoded]) if len(known) else encoded
        CACHE.mkdir(parents=True, exist_ok=True)
        known.to_parquet(draft := file.with_suffix(f".{os.getpid()}"))
        draft.replace(file)
    return known


@torch.no_grad()
def _encode(texts: list[str], params: TrainParams) -> Floats:
    encoder, tokenizer = encoders.load(params)
    inputs = Inputs({"headline": texts}, tokenizer, ())
    vectors = np.empty((len(texts), encoder.config.hidden_size), np.float32)
    device, done = params.accelerator, 0
    torch.nn.Module.to(encoder, device)
    with (
        progress.bar(f"Encoding with {params.encoder}", len(texts)) as show,
        torch.autocast(device, torch.bfloat16, enabled=params.precision == "bf16-mixed"),
    ):
        for positions in inputs.batches(np.arange(len(texts))):
            ids, mask = (t.to(device) for t in tensors(inputs.for_encoder(positions)).values())
            vectors[positions] = network.pooled(encoder, ids, mask).float().cpu().numpy()
            show(done := done + len(positions))
    if not np.isfinite(vectors).all():
        raise HeadsmithError(
            f"{params.encoder} gives vectors that aren't finite in {params.precision}.\n"
            "Set train.precision to 32-true."
        )
    return vectors
