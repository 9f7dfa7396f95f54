"""Pretrained encoders, by Hugging Face name or from a folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from headsmith.errors import HeadsmithError
from headsmith.params import TrainParams
from headsmith.progress import say

Options = dict[str, Any]


def load(params: TrainParams) -> tuple[PreTrainedModel, Tokenizer]:
    encoder, tokenizer = _fetched(_pretrained, params)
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
    """The commit of a named encoder. A folder's is its fingerprint."""
    if Path(str(params.encoder)).is_dir():
        return params.revision
    _fetched(_config, params)
    config = try_to_load_from_cache(str(params.encoder), "config.json", revision=params.revision)
    return Path(config).parent.name if isinstance(config, str) else params.revision


def width(params: TrainParams) -> int:
    return int(_fetched(_config, params).hidden_size)


def _fetched(read: Callable[[TrainParams, Options], Any], params: TrainParams) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options: Options = {} if Path(str(params.encoder)).is_dir() else {"revision": params.revision}
    try:
        try:
            # Once downloaded, an encoder needs no network and never changes unasked.
            return read(params, options | {"local_files_only": True})
        except OSError:
            say(f"Fetching {params.encoder}")
            return read(params, options)
    except (OSError, ValueError) as error:
        raise HeadsmithError(
            f"The encoder {params.encoder} could not be loaded: {str(error).splitlines()[0]}\n"
            "Check the connection to the model hub, and that train.encoder is a model's name "
            "there, or a folder that holds one."
        ) from None


def _config(params: TrainParams, options: Options) -> Any:
    config = AutoConfig.from_pretrained(str(params.encoder), **options)
    # More than it has would be layers of random weights.
    if params.layers and params.layers < config.num_hidden_layers:
        config.num_hidden_layers = params.layers
    return config


def _pretrained(params: TrainParams, options: Options) -> tuple[Any, Any]:
    name, config = str(params.encoder), _config(params, options)
    # On a CPU and texts this short, fused attention's backward pass takes a third of each step.
    attention = "eager" if params.accelerator == "cpu" else None
    encoder = AutoModel.from_pretrained(
        name, config=config, dtype=torch.float32, attn_implementation=attention, **options
    )
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    # Without its files, transformers makes a tokenizer that knows no words, and says nothing.
    if len(tokenizer) < encoder.get_input_embeddings().num_embeddings / 2:
        raise OSError("its tokenizer's files are missing.")
    return encoder, getattr(tokenizer, "backend_tokenizer", None)
