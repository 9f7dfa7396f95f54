"""`params.yaml`, validated. The template in `templates/` says what each param does."""

import io
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationError,
)
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from headsmith import fingerprints
from headsmith.errors import HeadsmithError, newer_format


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


Share = Annotated[float, Field(gt=0, lt=1)]
Time = Annotated[datetime, AfterValidator(_in_utc)]
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
Quantity = Annotated[str, StringConstraints(pattern=r"^\d+(Mi|Gi|M|G)$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
# The params that decide a model and its verdict. The others may name private places.
DECISIVE = {"format", "language", "label", "split", "train", "tune", "gate"}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class LabelParams(Section):
    preset: Literal["default", "paper"] = "default"
    window_hours: PositiveFloat = 48
    max_gap_minutes: PositiveFloat = 30
    median_days: PositiveInt = 28
    reading_speed: PositiveFloat | None = None
    min_posts: PositiveInt = 2
    min_virality: PositiveInt = 2
    max_headline_share: Annotated[float, Field(gt=0, le=1)] = 0.8
    min_alignment: Share = 0.3
    min_words_found: Annotated[float, Field(gt=0, le=1)] = 0.8
    other_kinds: Names = ("cartoon", "comic", "crossword", "gallery", "podcast", "quiz", "video")


class SplitParams(Section):
    test_from: Time | None = None
    drifted_from: Time | None = None
    test_share: Share = 0.15
    validation_share: Share = 0.15
    max_groups: PositiveInt = 1000
    seed: NonNegativeInt = 0


class TrainParams(Section):
    profile: Literal["default", "best"] = "default"
    encoder: str | None = None
    revision: str | None = None
    layers: PositiveInt | None = None
    freeze: Literal["word_embeddings", "lower_layers", "encoder", "nothing"] | None = None
    headline_features: bool = False
    home_city: Names = ()
    max_tokens: Annotated[int, Field(ge=8, le=512)] | None = None
    epochs: PositiveInt | None = None
    batch_size: PositiveInt | None = None
    learning_rate: PositiveFloat | None = None
    head_learning_rate: PositiveFloat = 1e-3
    dropout: Annotated[float, Field(ge=0, lt=1)] | None = None
    accelerator: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    devices: PositiveInt = 1
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto"
    seed: NonNegativeInt = 0

    def pinned(self) -> Self:
        """An encoder in a folder has no commit, so its fingerprint becomes its revision."""
        if not self.encoder or not (folder := Path(self.encoder).expanduser()).is_dir():
            return self
        found = {"encoder": str(folder), "revision": fingerprints.of_folder(folder)}
        return self.model_copy(update=found)


class TuneParams(Section):
    trials: NonNegativeInt = 8
    minutes: PositiveFloat = 5
    workers: Annotated[int, Field(ge=1, le=64)] = 1


class GateParams(Section):
    approval: Literal["automatic", "manual"] = "automatic"
    clearly: Share = 0.99
    beats_champion: Share = 0.8


class MonitorParams(Section):
    log: str | None = ".headsmith/predictions"
    log_days: PositiveInt = 30
    window_days: PositiveInt = 7
    min_groups: Annotated[int, Field(ge=50)] = 100
    false_alarms: Share = 0.01
    new_labels: Annotated[int, Field(ge=40)] = 200
    cool_down_days: NonNegativeInt = 7
    max_age_days: PositiveInt = 90


class StudyParams(Section):
    language_encoder: str | None = None
    multilingual_encoder: str | None = "google-bert/bert-base-multilingual-cased"
    spacy: str | None = None
    word_vectors: str | None = None
    sheet_headlines: Annotated[int, Field(ge=20)] = 80
    sheet_sections: Names = ()


class SuggestParams(Section):
    chat_url: Annotated[str, StringConstraints(pattern=r"^https?://[^@]+$")] | None = None
    chat_model: str = ""


class Toleration(Section):
    key: str | None = None
    operator: Literal["Equal", "Exists"] = "Equal"
    value: str | None = None
    effect: Literal["NoExecute", "NoSchedule", "PreferNoSchedule"] | None = None


class KubeflowParams(Section):
    host: str | None = None
    namespace: str | None = None
    experiment: str = "headsmith"
    image: str | None = None
    service_account: str = "headsmith-pipeline"
    gpus: NonNegativeInt = 0
    gpu_resource: str = "nvidia.com/gpu"
    cpus: PositiveInt = 2
    memory: Quantity = "8Gi"
    shared_memory: Quantity = "2Gi"
    node_selector: dict[str, str] = {}
    tolerations: tuple[Toleration, ...] = ()
    models_volume: str | None = None


class ClusterParams(Section):
    namespace: str | None = None
    context: str | None = None
    deployment: str = "headsmith"
    rollout_minutes: PositiveFloat = 10


class Params(Section):
    format: Literal[1] = 1
    language: Language = "en"
    label: LabelParams = LabelParams()
    split: SplitParams = SplitParams()
    train: TrainParams = TrainParams()
    tune: TuneParams = TuneParams()
    gate: GateParams = GateParams()
    monitor: MonitorParams = MonitorParams()
    suggest: SuggestParams = SuggestParams()
    study: StudyParams = StudyParams()
    registry: str = "registry"
    kubeflow: KubeflowParams = KubeflowParams()
    cluster: ClusterParams = ClusterParams()

    def for_pods(self) -> Self:
        """Without this machine's way to the registry, which may hold a password."""
        # A pod that is paid for as a GPU pod must fail, not crawl, if it can't see the GPU.
        gpus = {"accelerator": "cuda", "devices": self.kubeflow.gpus} if self.kubeflow.gpus else {}
        train = self.train.model_copy(update=gpus)
        return self.model_copy(update={"registry": Params().registry, "train": train})

    @classmethod
    def read(cls, path: Path, overrides: Sequence[str] = ()) -> Self:
        """Read a params file, then apply `section.key=value` overrides."""
        return cls.parse(path.read_bytes(), overrides, source=path.name)

    @classmethod
    def parse(
        cls, text: str | bytes, overrides: Sequence[str] = (), source: str = "params"
    ) -> Self:
        values = _load(text, source) or {}
        if not isinstance(values, dict):
            raise HeadsmithError(f"{source} must hold `name: value` lines.\nCorrect it.")
        if isinstance(version := values.get("format"), int) and version > 1:
            raise newer_format(source)
        for name, value in split.items() if isinstance(split := values.get("split"), dict) else ():
            if isinstance(value, date):
                raise HeadsmithError(
                    f'DVC can\'t read a bare date in {source}.\nPut it in quotes: {name}: "{value}"'
                )
        for override in overrides:
            _override(values, override)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = [_explain(problem["loc"], problem["msg"]) for problem in error.errors()]
            place = f"--set, or in {source}" if overrides else source
            raise HeadsmithError("\n".join([*problems, f"Correct it in {place}."])) from None


def edit(text: str, overrides: Sequence[str]) -> str:
    """A params file with these overrides written into it, and its comments kept."""
    Params.parse(text, overrides, source="the command")
    yaml, edited = YAML(), io.StringIO()
    yaml.representer.add_representer(
        type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    values = yaml.load(text)
    for override in overrides:
        _override(values, override)
    yaml.dump(values, edited)
    return edited.getvalue()


def _load(text: str | bytes, source: str) -> Any:
    try:
        # YAML 1.2, as DVC reads it: `1e-4` is a number, and Norwegian's `no` is not false.
        return YAML(typ="safe", pure=True).load(text)
    except (RecursionError, ValueError, YAMLError) as error:
        raise HeadsmithError(f"{source} is not valid YAML: {error}\nCorrect it.") from None


def _override(values: dict[str, Any], override: str) -> None:
    name, equals, text = override.partition("=")
    if not equals:
        raise HeadsmithError(f"--set {override} has no value.\nWrite --set section.key=value.")
    *sections, key = name.strip().split(".")
    for section in sections:
        if not isinstance(values.get(section), dict):
            values[section] = {}
        values = values[section]
    value = _load(text, f"--set {name}")
    values[key] = str(value) if isinstance(value, date) else value


def _explain(location: tuple[int | str, ...], message: str) -> str:
    name = ".".join(map(str, location))
    if name == "language":
        return "language: Give an ISO 639 code in lower case, such as en."
    if not message.startswith("Extra inputs"):
        return f"{name}: {message}."
    section: Any = Params()
    for part in location[:-1]:
        section = Toleration() if isinstance(part, int) else getattr(section, part)
    return f"There is no param {name}. There are: {', '.join(type(section).model_fields)}."
