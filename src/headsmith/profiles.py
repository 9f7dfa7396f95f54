"""What the `train` params that are left null become, for each profile and task."""

from typing import Any

from headsmith.params import Params, TrainParams

E5_SMALL, E5_BASE = "intfloat/e5-small-v2", "intfloat/e5-base-v2"
ROBERTA = "FacebookAI/roberta-base"

# `layers` and `epochs` here go with their encoder.
ENGLISH: dict[str, dict[str, dict[str, Any]]] = {
    "default": {
        # Whole archives are scored. Half the layers take half the time, and do as well.
        "effectiveness": {"encoder": E5_SMALL, "layers": 6},
        "ranking": {"encoder": E5_SMALL},
        # The encoder is frozen, and its last layers' vectors do worse than these.
        "key_sentences": {"encoder": E5_SMALL, "layers": 8},
        "compression": {"encoder": E5_SMALL},
    },
    "best": {
        "effectiveness": {"encoder": E5_BASE, "layers": 8},
        "ranking": {"encoder": E5_BASE},
        # The larger encoder's frozen vectors do no better.
        "key_sentences": {"encoder": E5_SMALL, "layers": 8},
        "compression": {"encoder": ROBERTA, "epochs": 3},
    },
}
OTHER_LANGUAGES = {
    "default": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "best": "FacebookAI/xlm-roberta-base",
}

USUAL = {
    "freeze": "lower_layers",
    "max_tokens": 64,
    "epochs": 2,
    "batch_size": 40,
    "dropout": 0.0,
}
DEPARTURES: dict[str, dict[str, Any]] = {
    # A few hundred articles are too few to fine-tune on.
    "key_sentences": {"freeze": "encoder"},
    "compression": {"max_tokens": 160, "epochs": 4, "batch_size": 32, "dropout": 0.1},
}
PACES = {"ranking": 1.33, "compression": 2.0}


def with_encoder(task: str, params: Params) -> TrainParams:
    """An encoder that the user names keeps all its layers, unless they say otherwise."""
    train = params.train
    if train.encoder:
        return train
    if params.language != "en":
        return _filled(train, {"encoder": OTHER_LANGUAGES[train.profile]})
    return _filled(train, ENGLISH[train.profile][task])


def with_settings(task: str, train: TrainParams, width: int) -> TrainParams:
    """`width` is the encoder's. Wider ones need smaller steps: 1.5e-4 at 384, 5e-5 at 768."""
    rate = PACES.get(task, 1) * 1.5e-4 * (384 / width) ** 1.5
    return _filled(train, USUAL | DEPARTURES.get(task, {}) | {"learning_rate": rate})


def _filled(train: TrainParams, values: dict[str, Any]) -> TrainParams:
    return train.model_copy(update={k: v for k, v in values.items() if getattr(train, k) is None})
