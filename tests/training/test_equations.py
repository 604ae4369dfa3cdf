"""Each equation of the two papers, against loops over plain numbers."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from unstated.training.networks.han import Encoded, HierarchicalAttentionNetwork
from unstated.training.networks.pairwise_loss import PairwiseLoss, similarity_constraint
from unstated.training.networks.recurrent import BiLstm, ContextRnn
from unstated.training.networks.tiasl import SparseTensorLayer, interactive_attention


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def numbers(tensor):
    return tensor.detach().double().numpy()


def padded(states, extra=2):
    """With a batch axis, and with noise as padding."""
    noise = 9 * torch.randn(extra, states.shape[1])
    return Encoded(
        torch.cat([states, noise])[None], (torch.arange(len(states) + extra) < len(states))[None]
    )


def relu(values):
    return np.maximum(values, 0)


def han_by_hand(network, zero, context, content, features):
    weights = {name: numbers(value) for name, value in network.named_parameters()}
    project = weights["bidirectional_attention.projection.weight"]
    attention = np.array(
        [[relu(project @ z) @ relu(project @ c) for c in context] for z in zero]
    )  # 2
    new_zero = [z + softmax(attention[i]) @ context for i, z in enumerate(zero)]  # 3, 4, 5
    new_context = [c + softmax(attention[:, j]) @ zero for j, c in enumerate(context)]

    def attend(states):
        hidden, score = (
            weights["self_attention.hidden.weight"],
            weights["self_attention.score.weight"],
        )
        return softmax([score[0] @ np.tanh(hidden @ state) for state in states]) @ np.array(
            states
        )  # 6, 7

    v_zp, v_npc, linear = (
        attend(new_zero),
        attend(new_context),
        weights["content_attention.linear.weight"],
    )
    if network.content_attention.as_printed:
        scores = [linear[0] @ np.concatenate([word, v_npc]) for word in content]  # 8
    else:
        scores = [
            np.mean([relu(linear @ word) @ relu(linear @ c) for c in context]) for word in content
        ]
    hidden = np.concatenate([v_zp, softmax(scores) @ content, v_npc, features])  # 9
    for layer in "feed_forward.0", "feed_forward.2":
        hidden = np.tanh(weights[f"{layer}.weight"] @ hidden + weights[f"{layer}.bias"])  # 10
    return weights["score.weight"][0] @ hidden + weights["score.bias"][0]  # 11


@pytest.mark.parametrize("as_printed", [True, False])
def test_han_equations_2_to_11_with_padding(as_printed):
    network = HierarchicalAttentionNetwork(
        width=4, features=2, hidden=5, content_as_printed=as_printed
    )
    zero, context, content, features = (
        torch.randn(3, 4),
        torch.randn(5, 4),
        torch.randn(2, 4),
        torch.randn(2),
    )
    candidate = (Encoded(*(part[None] for part in padded(states))) for states in (context, content))
    score = network(padded(zero), *candidate, features[None, None]).scores
    assert_allclose(
        score.item(),
        han_by_hand(network, *map(numbers, (zero, context, content, features))),
        atol=1e-6,
    )


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        ("RWW", 0.4 + 0.05),  # case 1: 0.1 + 0.5 - 0.2, and 0.1 + 0.15 - 0.2
        ("RRR", 0.1 + 0.15),  # case 2a: how far each lies under 0.3
        ("WWW", 0.1),  # case 2b: how far each lies over 0.4
        ("---", 0),  # case 3
        ("R-W", 0.05),
    ],
)
def test_han_equation_12(kinds, expected):
    right, wrong = (torch.tensor([[kind == mark for kind in kinds]]) for mark in "RW")
    loss = PairwiseLoss().margin_loss(torch.tensor([[0.2, 0.5, 0.15]]), right, wrong)
    assert loss.item() == pytest.approx(expected)


def test_han_equations_13_and_14():
    vectors = torch.tensor([[[2.0, 0], [3, 4], [0, 1]]])  # the first two have a cosine of 0.6
    right = torch.tensor([[True, True, False]])
    assert similarity_constraint(vectors, right).item() == pytest.approx(2 * 0.4)
    loss = PairwiseLoss()(torch.tensor([[1.0, 0, 0]]), vectors, right, ~right)
    assert loss.item() == pytest.approx(0.1 + 0.5 * 0.8)


def test_han_equation_1_reads_each_side_with_its_own_rnn():
    rnn, left, right = ContextRnn(inputs=3, width=2), torch.randn(2, 3), torch.randn(3, 3)
    encoded, expected = rnn(padded(left), padded(right)), []
    for side, words in (rnn.left, left), (rnn.right, right):
        to_input, to_state, bias1, bias2 = map(numbers, side.parameters())
        state = np.zeros(2)
        for word in numbers(words):
            expected.append(state := np.tanh(to_input @ word + to_state @ state + bias1 + bias2))
    assert_allclose(numbers(encoded.states[encoded.mask]), expected, atol=1e-6)


def test_tiasl_equations_1_to_6_with_padding():
    lstm, words = BiLstm(inputs=3, width=2), torch.randn(4, 3)
    parameters = [numbers(parameter) for parameter in lstm.parameters()]

    def read(sequence, to_input, to_state, bias1, bias2):
        state, cell = np.zeros(2), np.zeros(2)
        for word in sequence:
            keep, forget, new, show = (to_input @ word + to_state @ state + bias1 + bias2).reshape(
                4, 2
            )
            cell = expit(forget) * cell + expit(keep) * np.tanh(new)
            yield (state := expit(show) * np.tanh(cell))

    forward = list(read(numbers(words), *parameters[:4]))
    backward = list(read(numbers(words)[::-1], *parameters[4:]))[::-1]
    assert_allclose(
        numbers(lstm(*padded(words)).states[0, :4]), np.hstack([forward, backward]), atol=1e-6
    )


def test_tiasl_equations_7_to_11_with_padding():
    first, second = torch.randn(3, 4), torch.randn(2, 4)
    attended = interactive_attention(*padded(first), *padded(second))
    first, second = numbers(first), numbers(second)
    alpha = np.mean([softmax([a @ b for a in first]) for b in second], axis=0)
    beta = np.mean([softmax([a @ b for b in second]) for a in first], axis=0)
    assert_allclose(numbers(attended.alpha[0]), [*alpha, 0, 0], atol=1e-6)
    assert_allclose(numbers(attended.arg1[0]), alpha @ first, atol=1e-6)
    assert_allclose(numbers(attended.arg2[0]), beta @ second, atol=1e-6)


def test_tiasl_equation_12():
    layer, first, second = SparseTensorLayer(width=3, slices=2), torch.randn(3), torch.randn(3)
    a, b, slices = numbers(first), numbers(second), np.hsplit(numbers(layer.tensor), 2)
    linear = numbers(layer.linear.weight) @ np.concatenate([a, b]) + numbers(layer.linear.bias)
    expected = np.tanh([a @ matrix @ b for matrix in slices] + linear)
    assert_allclose(numbers(layer(first[None], second[None])[0]), expected, atol=1e-6)


def test_tiasl_equations_18_and_19_leave_exact_zeros():
    layer = SparseTensorLayer(width=2, slices=1)
    layer.tensor.data = torch.tensor([[1.0, -1], [0.25, -0.125]])
    layer.shrink(0.25)
    assert (layer.tensor.tolist(), layer.sparsity) == ([[0.75, -0.75], [0, 0]], 0.5)
