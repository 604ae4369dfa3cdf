from dataclasses import replace

import numpy as np
import pytest

from unstated.corpora import catalogue
from unstated.evaluation import calibration
from unstated.runtime.config import Calibration
from unstated.runtime.locations import locate


def test_overconfident_scores_get_the_temperature_that_makes_them_true():
    # Odds of 9 that come true at odds of 3 are halved as logits.
    claims = [(0.9, True)] * 3 + [(0.9, False), (0.1, True)] + [(0.1, False)] * 3
    assert calibration._platt(claims) == pytest.approx((2.0, 0.0))
    logits = np.log([[0.9, 0.1]] * 4)
    assert calibration._temperature(logits, [True, True, True, False]) == pytest.approx(2.0)


def test_scores_that_run_low_get_a_bias():
    claims = [(0.5, True)] * 73 + [(0.5, False)] * 27
    assert calibration._platt(claims)[1] == pytest.approx(1.0)  # ln(73 / 27)


def test_fitting_mends_a_threshold_and_too_little_data_changes_nothing(tmp_path):
    model = calibration.remembering(locate("fast"), "zh", 1)
    spoiled = Calibration(gap_threshold=0.99)
    model["zh"].config = replace(model["zh"].config, calibration=spoiled)
    dev = catalogue.read("unstated-texts", "dev", tmp_path).examples
    assert calibration.calibrate(model, "zh", dev[:2]) == spoiled
    assert 0.15 <= calibration.calibrate(model, "zh", dev[:30]).gap_threshold <= 0.8
