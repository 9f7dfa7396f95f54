"""What the `train` params that are left null become, for each profile and task."""

from typing import Any

from headsmith.params import Params, TrainParams

E5_SMALL, E5_BASE = "intfloat/e5-small-v2", "intfloat/e5-base-v2"
ROBERTA = "FacebookAI/roberta-base"

# An encoder, and how many of its layers are kept.
ENGLISH: dict[str, dict[str, tuple[str, int | None]]] = {
    "default": {
        # Whole archives are scored, and half the layers take half the time.
        "effectiveness": (E5_SMALL, 6),
        "ranking": (E5_SMALL, None),
        # The last layers keep a sentence's subject, and forget its form.
        "key_sentences": (E5_SMALL, 8),
        "compression": (E5_SMALL, None),
    },
    "best": {
        "effectiveness": (E5_BASE, None),
        "ranking": (E5_BASE, None),
        "key_sentences": (E5_BASE, 8),
        "compression": (ROBERTA, None),
    },
}
OTHER_LANGUAGES = {
    "default": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "best": "FacebookAI/xlm-roberta-base",
}

USUAL = {
    "freeze": "word_embeddings",
    "max_tokens": 64,
    "epochs": 2,
    "batch_size": 40,
    "dropout": 0.0,
}
DEPARTURES: dict[str, dict[str, Any]] = {
    # A few hundred articles are too few to fine-tune on.
    "key_sentences": {"freeze": "encoder"},
    "compression": {"max_tokens": 160, "epochs": 3, "batch_size": 32},
}
PACES = {"compression": 2.0}


def with_encoder(task: str, params: Params) -> TrainParams:
    """An encoder that the user names keeps all its layers, unless they say otherwise."""
    train = params.train
    if train.encoder:
        return train
    if params.language != "en":
        return _filled(train, {"encoder": OTHER_LANGUAGES[train.profile]})
    encoder, layers = ENGLISH[train.profile][task]
    return _filled(train, {"encoder": encoder, "layers": layers})


def with_settings(task: str, train: TrainParams, width: int) -> TrainParams:
    """`width` is the encoder's. Wider ones need smaller steps: 1e-4 at 384, and 3.5e-5 at 768."""
    rate = PACES.get(task, 1) * 1e-4 * (384 / width) ** 1.5
    return _filled(train, USUAL | DEPARTURES.get(task, {}) | {"learning_rate": rate})


def _filled(train: TrainParams, values: dict[str, Any]) -> TrainParams:
    return train.model_copy(update={k: v for k, v in values.items() if getattr(train, k) is None})
