"""Pretrained encoders, by Hugging Face name or from a folder."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from headsmith.errors import HeadsmithError
from headsmith.params import TrainParams
from headsmith.progress import say


def load(params: TrainParams) -> tuple[PreTrainedModel, Tokenizer]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    encoder = _pretrained(AutoModel, params, dtype=torch.float32)
    tokenizer = getattr(_pretrained(AutoTokenizer, params), "backend_tokenizer", None)
    if tokenizer is None:
        raise HeadsmithError(
            f"{params.encoder} has a tokenizer that can't be served without transformers.\n"
            "Set train.encoder to one that has a tokenizer.json."
        )
    # RoBERTa and its kin keep two of their positions for themselves.
    room = getattr(encoder.config, "max_position_embeddings", 514) - 2
    tokenizer.enable_truncation(min(params.max_tokens, room))
    tokenizer.no_padding()
    return encoder.get_encoder() if encoder.config.is_encoder_decoder else encoder, tokenizer


def _pretrained(loader: Any, params: TrainParams, **options: Any) -> Any:
    name = str(params.encoder)
    if not Path(name).is_dir():
        options["revision"] = params.revision
    try:
        try:
            # Once downloaded, an encoder needs no network and never changes unasked.
            return loader.from_pretrained(name, local_files_only=True, **options)
        except OSError:
            say(f"Fetching {name}")
            return loader.from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise HeadsmithError(
            f"The encoder {name} could not be loaded: {str(error).splitlines()[0]}\n"
            "Set train.encoder to a model's name on huggingface.co, or to a folder that holds one."
        ) from None
