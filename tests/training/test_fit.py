import math
import os
import shutil
import signal

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel

from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import Inputs
from headsmith.tasks import TASKS
from headsmith.training import encoders, export, hardware
from headsmith.training.batches import Batcher
from headsmith.training.blend import blend
from headsmith.training.fit import fit
from headsmith.training.module import ROUNDS
from headsmith.training.network import Network

RANKING = TASKS["ranking"]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.fixture
def train(ranking_labels, quick):
    def train(referee=None, checkpoint=None, **changes):
        params = quick.train.model_copy(update={"epochs": 1, "accelerator": "cpu", **changes})
        return fit(RANKING, ranking_labels, params, "test", referee, checkpoint)

    return train


def changed(fitted):
    before = encoders.load(fitted.params)[0].state_dict()
    after = fitted.network.encoder.state_dict()
    return {name for name in before if not torch.equal(before[name], after[name])}


def test_the_encoder_trains_in_train_mode_and_its_weights_change(train, monkeypatch):
    modes, forward = set(), Network.forward

    def watched(self, **inputs):
        modes.add((torch.is_grad_enabled(), self.encoder.training))
        return forward(self, **inputs)

    monkeypatch.setattr(Network, "forward", watched)
    moved = changed(train(freeze="word_embeddings"))
    assert modes == {(True, True), (False, False)}
    assert "encoder.layer.0.output.dense.weight" in moved
    assert "embeddings.word_embeddings.weight" not in moved


def test_a_frozen_encoder_stays_as_it_was_and_reads_no_text_twice(train, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    fitted = train(freeze="encoder")
    assert changed(fitted) == set()
    assert fitted.loss < math.log(2)
    monkeypatch.delattr(type(fitted.network.encoder), "forward")
    assert train(freeze="encoder").loss == fitted.loss


@pytest.mark.parametrize(("layers", "trained"), [(None, "234567"), (4, "123"), (99, "234567")])
def test_upper_layers_can_be_cut_off_and_lower_ones_frozen(
    encoder, quick, tmp_path, layers, trained
):
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    BertModel(BertConfig.from_pretrained(encoder, num_hidden_layers=8)).save_pretrained(tmp_path)
    changes = {"encoder": str(tmp_path), "layers": layers, "freeze": "lower_layers"}
    params = quick.train.model_copy(update=changes)
    moving = Network(encoders.load(params)[0], 1, 1, params).encoder.named_parameters()
    assert {name.split(".")[2] for name, weights in moving if weights.requires_grad} == set(trained)


def test_the_referee_hears_of_each_round_and_can_stop_a_fit_mid_epoch(train):
    heard = []
    assert not train(lambda round_, loss: heard.append(round_)).gave_up
    assert heard == [1, 2, 3, 4, 5, 6]
    heard.clear()
    assert train(lambda round_, loss: heard.append(round_) or round_ == 2).gave_up
    assert heard == [1, 2]


@pytest.fixture
def nan_in_bfloat16(monkeypatch):
    forward = Network.forward
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    monkeypatch.setattr(
        Network,
        "forward",
        lambda self, **inputs: (
            forward(self, **inputs) * (math.nan if torch.is_autocast_enabled("cpu") else 1)
        ),
    )


@pytest.mark.usefixtures("nan_in_bfloat16")
def test_a_loss_that_is_not_finite_falls_back_to_full_precision(train):
    fitted = train(precision="auto")
    assert fitted.params.precision == "32-true"
    assert math.isfinite(fitted.loss)


@pytest.mark.usefixtures("nan_in_bfloat16")
def test_a_diverged_model_is_never_exported(train, ranking_labels, tmp_path):
    with pytest.raises(HeadsmithError, match="diverged in bf16-mixed"):
        export.export(RANKING, ranking_labels, train(precision="bf16-mixed"), tmp_path)


def test_bfloat16_is_used_only_on_hardware_that_has_it(quick, monkeypatch):
    params = quick.train.model_copy(update={"accelerator": "cpu", "precision": "auto"})
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    assert hardware.precision(params) == "32-true"
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": True})
    assert hardware.precision(params) == "bf16-mixed"


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_stopped_fit_fails_then_resumes_to_the_same_model(train, tmp_path, stop, code):
    checkpoint, heard = tmp_path / "fit.ckpt", []

    def preempt(round_, loss):
        if round_ == 3:
            os.kill(os.getpid(), stop)

    handler = signal.signal(stop, signal.default_int_handler if code == 130 else signal.SIG_DFL)
    with pytest.raises(SystemExit) as stopped:
        train(preempt, str(checkpoint))
    signal.signal(stop, handler)
    assert stopped.value.code == code

    resumed = train(lambda round_, loss: heard.append(round_), str(checkpoint))
    assert heard[0] >= 3
    assert heard[-1] == ROUNDS
    assert resumed.loss == train().loss
    assert not checkpoint.exists()


def test_batches_hold_every_case_once_an_epoch_with_little_padding(ranking_labels, quick):
    inputs = Inputs(ranking_labels.rows, encoders.load(quick.train)[1], ())
    cases = ranking_labels.to_train()
    batcher = Batcher(inputs, cases, ranking_labels.axes, 16)
    plan = batcher.shuffled(epochs=2, seed=0)
    assert np.bincount(np.concatenate(plan)).tolist() == [2] * len(cases)
    masks = [batcher.collate(positions).inputs["attention_mask"] for positions in plan]
    assert sum(mask.sum() for mask in masks) / sum(mask.numel() for mask in masks) > 0.7


def test_an_export_that_differs_from_the_model_is_refused(
    train, ranking_labels, released, monkeypatch, tmp_path
):
    other = released.root / "build/ranking/model"
    monkeypatch.setattr(export, "_write_graph", lambda _, __, to: shutil.copy(other / to.name, to))
    with pytest.raises(HeadsmithError, match="differs from the trained model"):
        export.export(RANKING, ranking_labels, train(seed=1), tmp_path)


def test_grams_carry_a_network_that_has_learned_nothing(train, ranking_labels):
    fitted = train(learning_rate=1e-9, head_learning_rate=1e-9)
    inputs = Inputs(ranking_labels.rows, fitted.tokenizer, ())
    model, cases = blend(fitted.network, inputs, ranking_labels), ranking_labels.to_judge("test")
    batch = export._for_head(model, inputs, np.arange(len(inputs.texts)))
    scores = model(**batch).detach().numpy()[:, 0]
    assert model.share > 0
    assert ((scores[cases["row"]] > scores[cases["rival"]]) == cases["truth"]).mean() > 0.68


def test_an_encoder_that_cannot_be_found_names_the_param(train):
    with pytest.raises(
        HeadsmithError, match=r"nobody/nothing could not be loaded(.|\n)*train.encoder"
    ):
        train(encoder="nobody/nothing")


def test_an_encoder_without_its_tokenizer_is_refused(train, encoder, tmp_path):
    shutil.copytree(encoder, tmp_path / "half", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(HeadsmithError, match="tokenizer's files are missing"):
        train(encoder=str(tmp_path / "half"))


def test_more_devices_than_there_are_is_refused(train):
    with pytest.raises(HeadsmithError, match="asks for 99 cuda"):
        train(accelerator="cuda", devices=99)


@needs_gpu
@pytest.mark.parametrize("precision", ["auto", "16-mixed"])
def test_a_gpu_trains_in_mixed_precision_and_exports(train, ranking_labels, tmp_path, precision):
    fitted = train(accelerator="cuda", precision=precision, epochs=3)
    assert fitted.params.precision.endswith("16-mixed")
    assert fitted.loss == pytest.approx(train(epochs=3).loss, abs=0.01)
    export.export(RANKING, ranking_labels, fitted, tmp_path)


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="there are fewer than two CUDA devices")
def test_two_gpus_train_with_ddp(train):
    assert train(accelerator="cuda", precision="auto", devices=2, epochs=3).loss < 0.68
