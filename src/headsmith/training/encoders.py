"""Pretrained encoders, by Hugging Face name or from a folder."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from headsmith.errors import HeadsmithError
from headsmith.params import TrainParams
from headsmith.progress import say


def load(params: TrainParams) -> tuple[PreTrainedModel, Tokenizer]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        try:
            # Once downloaded, an encoder needs no network and never changes unasked.
            encoder, tokenizer = _pretrained(params, local_files_only=True)
        except OSError:
            say(f"Fetching {params.encoder}")
            encoder, tokenizer = _pretrained(params, local_files_only=False)
    except (OSError, ValueError) as error:
        raise HeadsmithError(
            f"The encoder {params.encoder} could not be loaded: {str(error).splitlines()[0]}\n"
            "Set train.encoder to a model's name on huggingface.co, or to a folder that holds one."
        ) from None
    if tokenizer is None:
        raise HeadsmithError(
            f"{params.encoder} has a tokenizer that can't be served without transformers.\n"
            "Set train.encoder to one that has a tokenizer.json."
        )
    # RoBERTa and its kin keep two of their positions for themselves.
    room = getattr(encoder.config, "max_position_embeddings", 514) - 2
    tokenizer.enable_truncation(min(params.max_tokens or room, room))
    tokenizer.no_padding()
    return encoder.get_encoder() if encoder.config.is_encoder_decoder else encoder, tokenizer


def revision(params: TrainParams) -> str | None:
    """The commit of a named encoder that has been loaded. A folder's is its fingerprint."""
    if Path(str(params.encoder)).is_dir():
        return params.revision
    config = try_to_load_from_cache(str(params.encoder), "config.json", revision=params.revision)
    return Path(config).parent.name if isinstance(config, str) else params.revision


def _pretrained(params: TrainParams, local_files_only: bool) -> tuple[Any, Any]:
    name = str(params.encoder)
    options: dict[str, Any] = {"local_files_only": local_files_only}
    if not Path(name).is_dir():
        options["revision"] = params.revision
    # On a CPU and texts this short, fused attention's backward pass takes a third of each step.
    attention = "eager" if params.accelerator == "cpu" else None
    encoder = AutoModel.from_pretrained(
        name, dtype=torch.float32, attn_implementation=attention, **options
    )
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    # Without its files, transformers makes a tokenizer that knows no words, and says nothing.
    if len(tokenizer) < encoder.get_input_embeddings().num_embeddings / 2:
        raise OSError("its tokenizer's files are missing.")
    return encoder, getattr(tokenizer, "backend_tokenizer", None)
