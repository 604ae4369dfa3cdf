import pytest

import unstated
from unstated.runtime.graphs import SharedGraph
from unstated.runtime.hardware import Hardware


@pytest.mark.parametrize(("threads", "in_company"), [(1, 1), (2, 1), (8, 6)])
def test_callers_and_the_graphs_own_threads_add_up_to_the_limit(threads, in_company):
    graph = SharedGraph(lambda hardware: lambda *_: hardware.threads, Hardware(threads))
    with graph.in_use():
        before = graph([], {})
        with graph.in_use():
            during = graph([], {})
        assert (before, during, graph([], {})) == (threads, in_company, threads)


def test_a_result_is_the_same_alone_and_in_company():
    texts = ["小王去了超市。买了两瓶水，回家了。" * 30, "It rained all day. We left early. " * 60]
    analyzer = unstated.load(threads=2)
    alone = [analyzer(text) for text in texts]
    assert list(analyzer.pipe(sorted(texts * 2, reverse=True))) == [alone[0]] * 2 + [alone[1]] * 2
