import pytest

from headsmith import profiles
from headsmith.params import Params
from headsmith.tasks import TASKS


def chosen(task, *overrides):
    return profiles.with_encoder(task, Params.parse("", overrides))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("language", ["en", "fi"])
def test_the_best_profile_has_a_larger_encoder_wherever_that_helps(task, language):
    usual, best = (
        chosen(task, f"language={language}", f"train.profile={name}")
        for name in ("default", "best")
    )
    assert None not in (usual.encoder, best.encoder)
    assert (usual.encoder == best.encoder) == ((task, language) == ("key_sentences", "en"))


def test_an_encoder_that_the_user_names_keeps_all_its_layers():
    assert chosen("effectiveness").layers == 6
    assert chosen("effectiveness", "train.encoder=mine").layers is None


def test_what_the_user_sets_wins_even_if_it_is_zero():
    train = chosen("compression", "train.layers=2", "train.epochs=9", "train.dropout=0")
    train = profiles.with_settings("compression", train, width=384)
    assert (train.layers, train.epochs, train.dropout, train.max_tokens) == (2, 9, 0, 160)
