import json
from base64 import b64decode

import numpy as np
import pytest

from regression_core.figures.payload import frame_json, scene_json, scene_parcels
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View, band

MOVING = np.arange(12.0).reshape(3, 4)


def scene_of(*layers, control=None, title="Chart"):
    control = control or Control("λ", [0.1, 1.0, 10.0], log=True)
    return Scene([Chart(title, [View({}, layers)])], control, [Readout("Error", ["a", "b", "c"])])


def array(payload, reference):
    data, shape, offset = payload["arrays"][reference["$array"]]
    return np.frombuffer(b64decode(data), "<f4").astype(float).reshape(shape) + offset


def layers(payload):
    return payload["charts"][0]["views"][0]["layers"]


def test_an_array_used_twice_is_sent_once():
    payload = json.loads(
        scene_json(scene_of(Layer("line", MOVING[0], MOVING), Layer("points", MOVING, MOVING)))
    )
    assert len(payload["arrays"]) == 2
    assert np.array_equal(array(payload, layers(payload)[1]["x"]), MOVING)


def test_gaps_and_small_differences_between_large_numbers_survive():
    times = 1.7e12 + np.array([0, 1, np.nan, 2.5])
    payload = json.loads(scene_json(scene_of(Layer("line", times, MOVING))))
    np.testing.assert_array_equal(array(payload, layers(payload)[0]["x"]), times)


def test_users_text_cannot_close_a_script_element():
    title = "</script><b>y</b>"
    text = scene_json(scene_of(title=title))
    assert "<" not in text
    assert json.loads(text)["charts"][0]["title"] == title


def test_only_the_large_arrays_of_layers_wait_for_the_second_parcel():
    large = np.arange(90_000, dtype="<f4").reshape(3, -1)
    view = View({"data": [{"z": -large}]}, [Layer("points", large[0], large)])
    parcels = scene_parcels(Scene([Chart("Chart", [view])], Control("λ", [0.1, 1.0, 10.0])))
    text, _, numbers = parcels.first(2).partition(b"\n")
    assert [is_large for is_large, _, _ in json.loads(text)["arrays"]] == [False, False, True]
    assert numbers == (-large).tobytes() + large[0].tobytes() + large[2].tobytes()
    assert parcels.large == [large.tobytes()]


def test_one_frame_carries_only_what_moves():
    frame = json.loads(frame_json(scene_of(Layer("line", MOVING[0], MOVING)), 2))
    assert (frame["value"], frame["text"], frame["readouts"]) == (10, "10", ["c"])
    (layer,) = frame["layers"][0][0]
    assert list(layer) == ["y"]
    assert np.array_equal(array(frame, layer["y"]), MOVING[2])


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        (Control("λ", [0.004, 1, 45], log=True), ["0.01", "0.1", "1", "10"]),
        (Control("K", [0, 0.5, 1]), ["0", "0.2", "0.4", "0.6", "0.8", "1"]),
    ],
)
def test_the_control_has_round_ticks(control, expected):
    ticks = json.loads(scene_json(scene_of(control=control)))["control"]["ticks"]
    assert [text for _, text in ticks] == expected


def test_a_band_encloses_the_area_between_its_curves():
    layer = band([0, 1, 2], 1, [[2, 2, 2], [4, 4, 4]], "cv")
    shoelace = (layer.x * np.roll(layer.y, -1, 1) - np.roll(layer.x, -1) * layer.y).sum(axis=1) / 2
    assert shoelace.tolist() == [2, 6]
